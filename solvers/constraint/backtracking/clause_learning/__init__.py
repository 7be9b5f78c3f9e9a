"""Lazy clause generation (Ohrimenko, Stuckey and Codish, 2009): a search that learns a clause from each failure."""
