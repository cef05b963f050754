// Three trees down one column.
#define GROVE(x) tree x 1  tree x 3  tree x 5
