include "native.mzn";
int: n;
array[1..n] of var 1..n: q;
constraint all_different_int(q) :: val;
constraint all_different_offset([i | i in 1..n], q) :: val;
constraint all_different_offset([-i | i in 1..n], q) :: val;
solve :: int_search(q, first_fail, indomain_min) satisfy;
