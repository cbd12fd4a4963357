// Package ranked enumerates a chain of full or partial leaf removal without hashing its states.
//
// A cut divides the vertices into two parts, so a state is a pair: its survivors in the row
// part, and its survivors in the column part. The states are thus entries of a sparse matrix.
// Only rows and columns are hashed. The columns
// that are reachable with a row form a set, and few distinct sets occur, so each is stored
// once with the transitions between its columns. The states of one row in one layer are
// consecutive, and form a segment. Most removals in the row part then map a whole segment
// to another, index for index.
//
// The depth of a row, a column or a layer is its number of removed vertices. A vertex is a
// boundary vertex if its rule reads the other part, and otherwise an inner vertex.
package ranked
