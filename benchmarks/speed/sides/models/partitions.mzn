include "native.mzn";
int: n;
array[1..n] of var 0..1: chosen;
constraint forall(power in [2, 1, 0])(sum(i in 1..n)(chosen[i] * pow(i, power)) = sum(i in 1..n)(pow(i, power)) div 2);
solve :: int_search(reverse(chosen), input_order, indomain_min) satisfy;
