include "native.mzn";
int: n;
int: magic = n * (n * n + 1) div 2;
array[1..n, 1..n] of var 1..n * n: cell;
constraint all_different_int(array1d(cell)) :: val;
constraint forall(i in 1..n)(sum(cell[i, ..]) = magic /\ sum(cell[.., i]) = magic);
constraint sum(i in 1..n)(cell[i, i]) = magic /\ sum(i in 1..n)(cell[i, n + 1 - i]) = magic;
solve :: int_search(array1d(cell), dom_w_deg, indomain_split) satisfy;
