package graphio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tggsolve/internal/limits"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// dotErrorPattern splits the parser's error, whose type is internal to gonum.
var dotErrorPattern = compileLazily(`(?s)^(\d+):\d+: error: (.*)`)

// gonum's lexer rejects U+FFFD, which stands for invalid UTF-8, even in an attribute that is ignored.
const replacementCharacter, replacementSubstitute = "\uFFFD", "\uFFFC"

// A dotReader walks gonum's syntax tree. gonum's own dot.Unmarshal ignores node defaults,
// and omits the edge from a to b in "b; a -- {b c}".
type dotReader struct {
	ids        []string // in order of first appearance
	attributes []nodeAttributes
	indexByID  map[string]int32
	edges      [][2]int32
}

// A dotScope is a graph or a subgraph. One that is reopened by name keeps its nodes and defaults.
type dotScope struct {
	nodes     []int32 // with repetitions
	defaults  map[string]string
	parent    *dotScope
	subgraphs map[string]*dotScope
}

func (b *builder) readDOT(source string, raw []byte) error {
	root, err := parseDOT(source)
	if err != nil {
		return err
	}
	if charset := findDOTCharset(root); charset != "" {
		if source, err = decodeSource(raw, charset); err != nil {
			return err
		}
		if root, err = parseDOT(source); err != nil {
			return err
		}
	}
	// Growing the reader would take a fifth of the time. Most statements are one edge or one node.
	statementCount := min(len(root.Stmts), maxReservedRows)
	reader := dotReader{
		indexByID: make(map[string]int32, statementCount/2), edges: make([][2]int32, 0, statementCount),
		ids: make([]string, 0, statementCount/2), attributes: make([]nodeAttributes, 0, statementCount/2),
	}
	if err := reader.readStatements(root.Stmts, &dotScope{}); err != nil {
		return err
	}
	b.reserveNames(len(reader.ids))
	vertices := make([]label, len(reader.ids))
	for i, id := range reader.ids {
		attributes := &reader.attributes[i]
		attributes.label = strings.ReplaceAll(attributes.label, `\N`, id)
		if vertices[i], err = b.parseLabel(id); err != nil {
			return err
		}
		if err := b.addNode(vertices[i], *attributes); err != nil {
			return err
		}
	}
	b.namedEdges = make([][2]int, 0, len(reader.edges))
	for _, edge := range reader.edges {
		if hasNames := len(b.names) > 0; hasNames && edge[0] != edge[1] { // the builder has the reader's indexes
			b.namedEdges = append(b.namedEdges, [2]int{int(edge[0]), int(edge[1])})
		} else if err := b.addEdge(vertices[edge[0]], vertices[edge[1]], 0); err != nil {
			return err
		}
	}
	return b.renameSerialNodes(reader.attributes)
}

func parseDOT(source string) (*ast.Graph, error) {
	if err := checkNesting(source); err != nil {
		return nil, err
	}
	source = strings.ReplaceAll(source, replacementCharacter, replacementSubstitute)
	file, err := dot.ParseString(source + "\n") // a final comment needs its line end
	if err != nil {
		lineNumber, cause := 0, err.Error()
		if match := dotErrorPattern().FindStringSubmatch(cause); match != nil {
			lineNumber, _ = strconv.Atoi(match[1])
			cause = match[2]
		}
		return nil, newLineError(lineNumber, "invalid or unsupported DOT: %s; if the file has a node list (a, b), "+
			"strings joined by +, or attributes after a subgraph, rewrite it with dot -Tcanon", cause)
	}
	if len(file.Graphs) != 1 {
		return nil, fmt.Errorf("the DOT file has %d graphs; expected 1", len(file.Graphs))
	}
	return file.Graphs[0], nil
}

// findDOTCharset returns the graph attribute charset, or "".
func findDOTCharset(root *ast.Graph) (charset string) {
	for _, statement := range root.Stmts {
		var attributes []*ast.Attr
		switch statement := statement.(type) {
		case *ast.Attr:
			attributes = append(attributes, statement)
		case *ast.AttrStmt:
			if statement.Kind == ast.GraphKind {
				attributes = statement.Attrs
			}
		}
		for _, attribute := range attributes {
			if unquoteDOT(attribute.Key) == "charset" {
				charset = unquoteDOT(attribute.Val)
			}
		}
	}
	return charset
}

func (r *dotReader) readStatements(statements []ast.Stmt, scope *dotScope) (err error) {
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.AttrStmt:
			if statement.Kind == ast.NodeKind {
				scope.setDefaults(statement.Attrs)
			}
		case *ast.NodeStmt:
			v := r.addNode(statement.Node, scope)
			for _, attribute := range statement.Attrs {
				r.attributes[v].set(unquoteDOT(attribute.Key), unquoteDOT(attribute.Val))
			}
		case *ast.Subgraph:
			_, err = r.readSubgraph(statement, scope)
		case *ast.EdgeStmt:
			err = r.readPath(&ast.Edge{Vertex: statement.From, To: statement.To}, scope)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *dotReader) readSubgraph(subgraph *ast.Subgraph, parent *dotScope) (*dotScope, error) {
	name := unquoteDOT(subgraph.ID)
	scope := cmp.Or(parent.subgraphs[name], &dotScope{parent: parent})
	if name != "" {
		if parent.subgraphs == nil {
			parent.subgraphs = map[string]*dotScope{}
		}
		parent.subgraphs[name] = scope
	}
	previousCount := len(scope.nodes)
	err := r.readStatements(subgraph.Stmts, scope)
	parent.nodes = append(parent.nodes, scope.nodes[previousCount:]...)
	return scope, err
}

// readPath joins every node of each step, which is a node or a subgraph, to every node of the next.
func (r *dotReader) readPath(step *ast.Edge, scope *dotScope) error {
	var sources []int32
	for ; step != nil; step = step.To {
		var targets []int32
		switch vertex := step.Vertex.(type) {
		case *ast.Node:
			targets = []int32{r.addNode(vertex, scope)}
		case *ast.Subgraph:
			subgraph, err := r.readSubgraph(vertex, scope)
			if err != nil {
				return err
			}
			slices.Sort(subgraph.nodes)
			subgraph.nodes = slices.Compact(subgraph.nodes)
			targets = subgraph.nodes
		}
		if err := limits.CheckEdgeCount(len(r.edges) + len(sources)*len(targets)); err != nil {
			return err
		}
		for _, source := range sources {
			for _, target := range targets {
				r.edges = append(r.edges, [2]int32{source, target})
			}
		}
		sources = targets
	}
	return nil
}

// addNode returns the index of a node. A new node takes the defaults of its scope.
func (r *dotReader) addNode(node *ast.Node, scope *dotScope) int32 {
	id := normalizeName(unquoteDOT(node.ID))
	v, ok := r.indexByID[id]
	if !ok {
		v = int32(len(r.ids))
		r.indexByID[id] = v
		r.ids = append(r.ids, id)
		r.attributes = append(r.attributes, scope.resolveDefaults())
	}
	scope.nodes = append(scope.nodes, v)
	return v
}

func (s *dotScope) setDefaults(attributes []*ast.Attr) {
	if s.defaults == nil {
		s.defaults = map[string]string{}
	}
	for _, attribute := range attributes {
		s.defaults[strings.ToLower(unquoteDOT(attribute.Key))] = unquoteDOT(attribute.Val)
	}
}

// resolveDefaults returns the current defaults of the enclosing scopes, overridden by those of s.
func (s *dotScope) resolveDefaults() (attributes nodeAttributes) {
	if s.parent != nil {
		attributes = s.parent.resolveDefaults()
	}
	for _, key := range []string{"weight", "name", "label"} {
		if value, ok := s.defaults[key]; ok {
			attributes.set(key, value)
		}
	}
	return attributes
}

// unquoteDOT removes the quotes or angle brackets of an identifier. The language's only escape is \".
func unquoteDOT(id string) string {
	id = strings.ReplaceAll(id, replacementSubstitute, replacementCharacter)
	switch {
	case strings.HasPrefix(id, `"`):
		return strings.ReplaceAll(id[1:len(id)-1], `\"`, `"`)
	case strings.HasPrefix(id, "<"):
		return id[1 : len(id)-1]
	}
	return id
}
