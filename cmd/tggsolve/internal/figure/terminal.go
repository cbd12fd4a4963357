package figure

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tggsolve/cmd/internal/layout"

	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
)

const (
	// maxTerminalWidth is the number of columns of the widest picture with labels.
	maxTerminalWidth = 160
	// maxPictureLength is the number of characters of the largest picture.
	maxPictureLength = 1 << 22
	// The largest witness that is drawn, in edge lengths and in vertices.
	maxWitnessWidth, maxWitnessHeight = 40, 30
	maxWitnessVertexCount             = 60
	// minPitch is the number of columns between adjacent vertices that have no labels.
	minPitch = 4
)

// An edgePredicate reports whether the edge between two vertices is drawn solid.
type edgePredicate func(u, v int) bool

func newTreePredicate(tree *graph.Tree) edgePredicate {
	return func(u, v int) bool { return tree == nil || tree.HasEdge(u, v) }
}

// FormatGridGraph draws g in text, with @ at the marked points and o at the others. Edges outside the
// tree are dotted, unless isTreeEdge is nil. It returns nil if the picture would not fit a terminal.
func FormatGridGraph(g *state.GridGraph, isTreeEdge TreeEdgeFunc, marked ...state.Point) []string {
	isSolid := func(u, v int) bool {
		direction, _ := g.Point(u).FindDirection(g.Point(v))
		return isTreeEdge == nil || isTreeEdge(g, u, direction)
	}
	return formatLatticeWitness(g, isSolid, func(v int) bool { return slices.Contains(marked, g.Point(v)) })
}

// FormatInput is like [FormatGridGraph] for a graph of any class. The tree may be nil.
func FormatInput(in graphio.Input, tree *graph.Tree, marked ...int) []string {
	isMarked := func(v int) bool { return slices.Contains(marked, v) }
	if g, ok := in.Graph.(layout.LatticeGraph); ok {
		return formatLatticeWitness(g, newTreePredicate(tree), isMarked)
	}
	if in.Graph.Len() > maxWitnessVertexCount {
		return nil
	}
	lines, _ := formatOutline(in, func(v int) string { // too few vertices to exceed the limit
		if isMarked(v) {
			return in.Label(v) + " @"
		}
		return in.Label(v)
	})
	return lines
}

func formatLatticeWitness(g layout.LatticeGraph, isSolid edgePredicate, isMarked func(v int) bool) []string {
	if g.Len() == 0 {
		return nil
	}
	l := layout.Compute(g)
	if l.Size.X > maxWitnessWidth || l.Size.Y > maxWitnessHeight {
		return nil
	}
	return formatLattice(g, l, minPitch, isSolid, func(v int) string { return formatMark(isMarked(v)) })
}

func formatMark(isMarked bool) string {
	if isMarked {
		return "@"
	}
	return "o"
}

// FormatText draws one outcome of the election in text, or the bare graph, and returns a key to it.
func (e Election) FormatText(outcomeIndex int) (lines []string, key string, err error) {
	outcomes, err := e.listPanels()
	if err != nil {
		return nil, "", err
	}
	o := outcomes[outcomeIndex]
	names := make([]string, e.Input.Graph.Len())
	for v := range names {
		names[v] = e.Input.Label(v)
	}
	labelKinds := e.chooseLabels()
	labelLines := e.formatLabels(o, labelKinds, names)
	labels := make([]string, len(labelLines))
	maxLabelLength := 0
	for v := range labels {
		brackets := "()"
		if o.Initial[v].IsActive {
			brackets = "[]"
		}
		if e.Outcomes == nil && e.Input.HasPoints() && labelKinds[0] == NameLabel {
			labelLines[v][0] = strings.Trim(labelLines[v][0], brackets)
		}
		if labelKinds[0] == NameLabel && len(labelKinds) > 1 {
			labelLines[v][0] += ":" // or "1 1/6" would read as one number
		}
		labels[v] = brackets[:1] + strings.ReplaceAll(strings.Join(labelLines[v], " "), "e−", "e-") + brackets[1:]
		maxLabelLength = max(maxLabelLength, utf8.RuneCountInString(labels[v]))
	}
	formatLabel := func(v int) string { return labels[v] }
	key = "Each vertex shows its " + e.describeLabels(labelKinds) + ", in [ ] if it is active."
	if e.Outcomes == nil {
		key = "Each vertex shows its " + e.describeLabels(labelKinds) + "."
	}
	if o.Estimates != nil {
		key += " " + o.describeEstimates()
	}
	g, ok := e.Input.Graph.(layout.LatticeGraph)
	if !ok {
		lines, err = formatOutline(e.Input, formatLabel)
		return lines, key + " It is adjacent to the vertex that it is indented under, and to any that follow ~.", err
	}
	treeKey := ""
	if o.Tree != nil {
		treeKey = " Solid edges are the rule set's spanning tree."
	}
	l := layout.Compute(g)
	isSolid := newTreePredicate(o.Tree)
	if pitch := (maxLabelLength + 6) / 4 * 4; (l.Size.X+1)*float64(pitch) <= maxTerminalWidth {
		return formatLattice(g, l, pitch, isSolid, formatLabel), key + treeKey, nil
	}
	const charactersPerUnitArea = 10
	if err := checkPictureLength(int(charactersPerUnitArea * (l.Size.X + 1) * (l.Size.Y + 1))); err != nil {
		return nil, "", err
	}
	lines = formatLattice(g, l, minPitch, isSolid, func(v int) string { return formatMark(o.Initial[v].IsActive) })
	return lines, "Active vertices are @." + treeKey + " The labels do not fit a terminal: -o FILE.svg shows them.", nil
}

func (e Election) describeLabels(labels []VertexLabel) string {
	names := map[VertexLabel]string{
		ProbabilityLabel: "probability of election", NameLabel: "name", WeightLabel: "initial weight w",
	}
	if e.Input.HasPoints() {
		names[NameLabel] = "coordinates"
	}
	var parts []string
	for _, label := range labels {
		parts = append(parts, names[label])
	}
	return strings.Join(parts, " and ")
}

func checkPictureLength(length int) error {
	if length <= maxPictureLength {
		return nil
	}
	const quantity = "the character count of a text picture"
	return &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: maxPictureLength}
}

// A textGrid is rows of characters, which grow as needed.
type textGrid [][]rune

func (g textGrid) put(row, column int, s string) {
	characters := []rune(s)
	g[row] = append(g[row], slices.Repeat([]rune{' '}, max(0, column+len(characters)-len(g[row])))...)
	copy(g[row][column:], characters)
}

// formatLattice sets vertices two rows and pitch columns apart. The pitch is a multiple of 4.
func formatLattice(
	g layout.LatticeGraph, l layout.Layout, pitch int, isSolid edgePredicate, formatLabel func(v int) string,
) []string {
	minY, maxY := g.Point(0).Y, g.Point(0).Y
	for v := range g.Len() {
		minY = min(minY, g.Point(v).Y)
		maxY = max(maxY, g.Point(v).Y)
	}
	grid := make(textGrid, 2*(maxY-minY)+1)
	locate := func(v int) (row, column int) {
		return 2 * (maxY - g.Point(v).Y), int(2*l.Positions[v].X)*pitch/2 + (pitch-3)/2
	}
	for _, edge := range l.Edges { // the first end is the left or the lower one
		row, column := locate(edge[0])
		endRow, endColumn := locate(edge[1])
		solid, dotted := strings.Repeat("-", pitch), strings.Repeat(". ", pitch/2)
		if row != endRow {
			solid, dotted = `\`, "."
			if column == endColumn {
				solid = "|"
			} else if row > endRow {
				solid = "/"
			}
			row = (row + endRow) / 2
			column = (column + endColumn) / 2
		}
		if isSolid(edge[0], edge[1]) {
			grid.put(row, column, solid)
		} else {
			grid.put(row, column, dotted)
		}
	}
	for v := range g.Len() {
		row, column := locate(v)
		label := formatLabel(v)
		length := utf8.RuneCountInString(label)
		start := column - length/2
		grid.put(row, start, label)
		for _, adjacent := range [...]int{start - 1, start + length} { // a dot there would read as part of the label
			if adjacent >= 0 && adjacent < len(grid[row]) && grid[row][adjacent] == '.' {
				grid[row][adjacent] = ' '
			}
		}
	}
	lines := make([]string, len(grid))
	for i, row := range grid {
		lines[i] = strings.TrimRight(string(row), " ")
	}
	return lines
}

// formatOutline draws a connected graph as an indented breadth-first tree from its centre. Each
// other edge is listed once, after the end that is written later.
func formatOutline(in graphio.Input, formatLabel func(v int) string) ([]string, error) {
	tree := layout.SearchFromCenter(in.Graph)
	children := make([][]int, in.Graph.Len())
	for _, v := range tree.Order[1:] {
		children[tree.Parents[v]] = append(children[tree.Parents[v]], int(v))
	}
	var lines []string
	isWritten := make([]bool, in.Graph.Len())
	length := 0
	var writeBranch func(v int, prefix, childIndent string)
	writeBranch = func(v int, prefix, childIndent string) {
		var others []string
		for _, u := range in.Graph.AppendNeighbors(nil, v) {
			if isWritten[u] && int(u) != tree.Parents[v] {
				others = append(others, in.Label(int(u)))
			}
		}
		line := prefix + formatLabel(v)
		if others != nil {
			line += " ~ " + strings.Join(others, ", ")
		}
		lines = append(lines, line)
		isWritten[v] = true
		length += len(line)
		for i, child := range children[v] {
			switch {
			case length > maxPictureLength:
				return
			case i < len(children[v])-1:
				writeBranch(child, childIndent+"+- ", childIndent+"|  ")
			default:
				writeBranch(child, childIndent+"`- ", childIndent+"   ")
			}
		}
	}
	writeBranch(int(tree.Order[0]), "", "")
	return lines, checkPictureLength(length)
}
