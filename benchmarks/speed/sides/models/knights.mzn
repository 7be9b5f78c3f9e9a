include "native.mzn";
int: n;
set of int: squares = 0..n * n - 1;
array[squares] of var squares: next;
constraint forall(a in squares)(next[a] in {b | b in squares where abs(a div n - b div n) * abs(a mod n - b mod n) = 2});
constraint gecode_circuit(0, array1d(next)) :: domain;
solve :: int_search(array1d(next), first_fail, indomain_min) satisfy;
