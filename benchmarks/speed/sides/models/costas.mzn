include "native.mzn";
int: n;
array[1..n] of var 1..n: column;
constraint all_different_int(column) :: val;
constraint forall(gap in 1..n - 2)(all_different_int([column[i + gap] - column[i] | i in 1..n - gap]) :: val);
solve :: int_search(column, input_order, indomain_min) satisfy;
