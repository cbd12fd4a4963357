package graphio

import (
	"fmt"
	"strconv"
	"strings"

	"tggsolve/state/graph"
)

// nodeAttributes are the attributes that JSON, GraphML and DOT can give a vertex. An absent one is empty.
type nodeAttributes struct{ weight, name, label string }

// set ignores a key that is not one of the attributes.
func (a *nodeAttributes) set(key, value string) {
	switch strings.ToLower(key) {
	case "weight":
		a.weight = value
	case "name":
		a.name = value
	case "label":
		a.label = value
	}
}

// reserveNames sizes the index of names for nodeCount nodes, so that it never has to grow.
func (b *builder) reserveNames(nodeCount int) {
	b.indexByName = make(map[string]int, min(nodeCount, graph.MaxVertices))
}

// addNode declares a vertex. The nodes must precede the edges.
func (b *builder) addNode(vertex label, attributes nodeAttributes) error {
	nameCount := len(b.names)
	if err := b.addVertex(vertex); err != nil {
		return err
	}
	if !vertex.isPoint && len(b.names) == nameCount {
		return fmt.Errorf("two nodes have the id %v", vertex)
	}
	if attributes.weight == "" {
		return nil
	}
	return b.addWeight(vertex, attributes.weight, 0)
}

// addNodeEdge adds an edge between two declared nodes.
func addNodeEdge[ID any](b *builder, parse func(ID) (label, error), sourceID, targetID ID) error {
	nameCount := len(b.names)
	err := addParsedEdge(b, parse, sourceID, targetID, 0)
	if err == nil && nameCount > 0 && len(b.names) > nameCount {
		return fmt.Errorf("an edge has the endpoint %q, but no node has that id", b.names[nameCount])
	}
	return err
}

// renameSerialNodes replaces serial identifiers with the nodes' names, or else their labels, if
// each node has a distinct one. The attributes are those of addNode, in order.
func (b *builder) renameSerialNodes(attributes []nodeAttributes) error {
	if len(b.names) != len(attributes) {
		return nil
	}
	names := listDistinctNames(attributes, func(a nodeAttributes) string { return a.name })
	if names == nil {
		names = listDistinctNames(attributes, func(a nodeAttributes) string { return a.label })
	}
	if names == nil || !b.hasSerialNames() {
		return nil
	}
	for i := range b.weights {
		vertex := &b.weights[i].vertex
		vertex.name = names[b.indexByName[vertex.name]]
	}
	b.names, b.indexByName = nil, nil
	for _, name := range names {
		if _, err := b.internName(name); err != nil {
			return err
		}
	}
	return nil
}

// listDistinctNames returns nil if a name is empty or repeated.
func listDistinctNames(attributes []nodeAttributes, selectName func(nodeAttributes) string) (names []string) {
	isUsed := map[string]bool{"": true}
	for _, a := range attributes {
		name := normalizeName(strings.TrimSpace(selectName(a)))
		if isUsed[name] {
			return nil
		}
		isUsed[name] = true
		names = append(names, name)
	}
	return names
}

// hasSerialNames reports whether the names count from 0 or 1, in any order, as 0, 1, 2 or as n0, n1, n2.
func (b *builder) hasSerialNames() bool {
	hasName := func(name string) bool {
		_, ok := b.indexByName[name]
		return ok
	}
	prefix := ""
	if strings.HasPrefix(b.names[0], "n") {
		prefix = "n"
	}
	first := 1
	if hasName(prefix + "0") {
		first = 0
	}
	for i := range b.names {
		if !hasName(prefix + strconv.Itoa(first+i)) {
			return false
		}
	}
	return true
}
