include "native.mzn";
int: n;
array[1..n, 1..n] of var 1..n: times;
constraint forall(a, b in 1..n where b < a)(times[a, b] = times[b, a]);
constraint forall(a, b, c in 1..n)(times[.., c][times[a, b]] = times[a, ..][times[b, c]]);
solve :: int_search(array1d(times), input_order, indomain_min) satisfy;
