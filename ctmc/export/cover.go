package export

import (
	"slices"
)

// A cube is a conjunction: each variable in mask equals its bit in values.
type cube struct{ mask, values uint32 }

// findCover returns an irredundant sum of products f with lower ≤ f ≤ upper, and the
// truth table of f, by the Minato–Morreale algorithm. A table holds 0 or 1 for each
// assignment of the variables, which are the bits of its index.
func findCover(lower, upper []byte) (cover []cube, table []byte) {
	switch {
	case !slices.Contains(lower, 1):
		return nil, lower
	case !slices.Contains(upper, 0):
		return []cube{{}}, upper
	}
	half := len(lower) / 2 // also the bit of the last variable
	buildTable := func(getRow func(i int) byte) []byte {
		rows := make([]byte, half)
		for i := range rows {
			rows[i] = getRow(i)
		}
		return rows
	}
	// Cover the rows that need the variable to be false, then those that need it to be true, then the rest.
	falseCover, falseTable := findCover(buildTable(func(i int) byte { return lower[i] &^ upper[half+i] }), upper[:half])
	trueCover, trueTable := findCover(buildTable(func(i int) byte { return lower[half+i] &^ upper[i] }), upper[half:])
	cover, sharedTable := findCover(
		buildTable(func(i int) byte { return lower[i]&^falseTable[i] | lower[half+i]&^trueTable[i] }),
		buildTable(func(i int) byte { return upper[i] & upper[half+i] }))
	bit := uint32(half)
	for _, term := range falseCover {
		cover = append(cover, cube{mask: term.mask | bit, values: term.values})
	}
	for _, term := range trueCover {
		cover = append(cover, cube{mask: term.mask | bit, values: term.values | bit})
	}
	return cover, slices.Concat(
		buildTable(func(i int) byte { return falseTable[i] | sharedTable[i] }),
		buildTable(func(i int) byte { return trueTable[i] | sharedTable[i] }))
}
