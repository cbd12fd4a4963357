// Package graphio reads and writes graph files, and builds named shapes such as triangle:4.
//
// [Decode] chooses one [Format], from the options, the file's extension or its
// content, and decodes the whole file in that format. It never skips a row that
// could be data. If two readings are valid and give different graphs, the error
// names both, and the header or flag that selects each.
//
// The result is an [Input]: a triangular grid graph, a polyominoid or a graph
// without coordinates, with the user's names, coordinates and initial weights.
package graphio
