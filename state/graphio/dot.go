package graphio

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"tggsolve/state/graph"
)

// dotErrorPattern splits the parser's error, whose type is internal to gonum.
var dotErrorPattern = regexp.MustCompile(`(?s)^(\d+):\d+: error: (.*)`)

// A dotReader walks gonum's syntax tree. gonum's own dot.Unmarshal ignores node defaults,
// and omits the edge from a to b in "b; a -- {b c}".
type dotReader struct {
	ids        []string          // in order of first appearance
	weightByID map[string]string // empty if the node has none
	edges      [][2]string
}

func (b *builder) readDOT(source string) error {
	file, err := dot.ParseString(source + "\n") // a final comment needs its line end
	if err != nil {
		if match := dotErrorPattern.FindStringSubmatch(err.Error()); match != nil {
			lineNumber, _ := strconv.Atoi(match[1])
			return newLineError(lineNumber, "invalid DOT: %s", match[2])
		}
		return fmt.Errorf("invalid DOT: %w", err)
	}
	if len(file.Graphs) != 1 {
		return fmt.Errorf("the DOT file has %d graphs; expected 1", len(file.Graphs))
	}
	reader := dotReader{weightByID: map[string]string{}}
	if _, err := reader.readStatements(file.Graphs[0].Stmts, ""); err != nil {
		return err
	}
	for _, id := range reader.ids {
		if err := b.addNode(id, reader.weightByID[id]); err != nil {
			return err
		}
	}
	for _, edge := range reader.edges {
		if err := addParsedEdge(b, parseLabel, edge[0], edge[1], 0); err != nil {
			return err
		}
	}
	return nil
}

// readStatements returns the nodes that the statements mention. New nodes have defaultWeight.
func (r *dotReader) readStatements(statements []ast.Stmt, defaultWeight string) (ids []string, err error) {
	for _, statement := range statements {
		var mentioned []string
		switch statement := statement.(type) {
		case *ast.AttrStmt:
			if statement.Kind == ast.NodeKind {
				defaultWeight = findDOTWeight(statement.Attrs, defaultWeight)
			}
		case *ast.NodeStmt:
			id := r.addNode(statement.Node, defaultWeight)
			r.weightByID[id] = findDOTWeight(statement.Attrs, r.weightByID[id])
			mentioned = []string{id}
		case *ast.Subgraph:
			mentioned, err = r.readStatements(statement.Stmts, defaultWeight)
		case *ast.EdgeStmt:
			mentioned, err = r.readPath(&ast.Edge{Vertex: statement.From, To: statement.To}, defaultWeight)
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, mentioned...)
	}
	return ids, nil
}

// readPath joins every node of each step, which is a node or a subgraph, to every node of the next.
func (r *dotReader) readPath(step *ast.Edge, defaultWeight string) (ids []string, err error) {
	var sources []string
	for ; step != nil; step = step.To {
		var targets []string
		switch vertex := step.Vertex.(type) {
		case *ast.Node:
			targets = []string{r.addNode(vertex, defaultWeight)}
		case *ast.Subgraph:
			targets, err = r.readStatements(vertex.Stmts, defaultWeight)
		}
		if err := cmp.Or(err, graph.CheckEdgeCount(len(r.edges)+len(sources)*len(targets))); err != nil {
			return nil, err
		}
		for _, source := range sources {
			for _, target := range targets {
				r.edges = append(r.edges, [2]string{source, target})
			}
		}
		ids = append(ids, targets...)
		sources = targets
	}
	return ids, nil
}

func (r *dotReader) addNode(node *ast.Node, defaultWeight string) (id string) {
	id = unquoteDOT(node.ID)
	if _, ok := r.weightByID[id]; !ok {
		r.weightByID[id] = defaultWeight
		r.ids = append(r.ids, id)
	}
	return id
}

func findDOTWeight(attributes []*ast.Attr, weight string) string {
	for _, attribute := range attributes {
		if strings.EqualFold(unquoteDOT(attribute.Key), "weight") {
			weight = unquoteDOT(attribute.Val)
		}
	}
	return weight
}

// unquoteDOT removes the quotes of an identifier. The language's only escape is \".
func unquoteDOT(id string) string {
	if !strings.HasPrefix(id, `"`) {
		return id
	}
	return strings.ReplaceAll(id[1:len(id)-1], `\"`, `"`)
}
