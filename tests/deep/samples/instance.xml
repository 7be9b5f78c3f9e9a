<instance format="XCSP3" type="COP">
  <variables>
    <array id="x" size="[2][2]"> <domain for="x[0][]"> 0..2 </domain> <domain for="others"> 0 2 3 </domain> </array>
    <array id="y" size="[3]"> 0..2 </array>
    <var id="z"> -1..3 </var>
    <var id="c" type="symbolic"> red blue </var>
  </variables>
  <constraints>
    <intension> or(eq(add(z,y[0]),mod(y[1],2)),in(z,set(1,2))) </intension>
    <extension> <list> y[0..1] </list> <supports> (0,*)(1,2) </supports> </extension>
    <allDifferent> <matrix> x[][] </matrix> </allDifferent>
    <sum> <list> y[] </list> <coeffs> 1 2x2 </coeffs> <condition> (le,z) </condition> </sum>
    <count> <list> y[] </list> <values> 1 </values> <condition> (in,0..2) </condition> </count>
    <cardinality> <list> y[] </list> <values closed="false"> 0 1 </values> <occurs> 0..2 z </occurs> </cardinality>
    <element> <list startIndex="1"> y[] </list> <index> z </index> <value> x[0][0] </value> </element>
    <regular> <list> y[] </list> <transitions> (a,0,a)(a,1,b) </transitions> <start> a </start> <final> b </final> </regular>
    <ordered> <list> y[] </list> <operator> le </operator> </ordered>
    <channel> <list> y[] </list> </channel>
    <circuit> y[] </circuit>
    <noOverlap> <origins> y[] </origins> <lengths> 1 0 1 </lengths> </noOverlap>
    <cumulative> <origins> y[] </origins> <lengths> 1 2 1 </lengths> <heights> 1 1 2 </heights> <condition> (le,2) </condition> </cumulative>
    <block class="pairs">
      <group> <intension> ne(%0,%1) </intension> <args> y[0] y[1] </args> <args> z 2 </args> </group>
      <slide circular="true"> <list offset="1"> y[] </list> <intension> le(%0,%1) </intension> </slide>
    </block>
  </constraints>
  <objectives> <minimize type="maximum"> y[] </minimize> </objectives>
</instance>
