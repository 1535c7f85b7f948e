"""Read a user's file into a `Dataset`. Start at `loading`.

`files` converts every format to `DelimitedText`, `layout` finds the header, `grid` reads the cells, `rows` and `totals`
remove what is not a sample, and `type_inference` parses each column. `schema` reads new rows like an earlier file's.
"""
