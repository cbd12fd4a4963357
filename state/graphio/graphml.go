package graphio

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

type graphMLFile struct {
	XMLName xml.Name `xml:"graphml"`
	Keys    []struct {
		ID      string `xml:"id,attr"`
		For     string `xml:"for,attr"`
		Name    string `xml:"attr.name,attr"`
		Default string `xml:"default"`
	} `xml:"key"`
	Graphs []struct {
		Nodes []graphMLNode `xml:"node"`
		Edges []struct {
			Source string `xml:"source,attr"`
			Target string `xml:"target,attr"`
		} `xml:"edge"`
		Hyperedges []struct{} `xml:"hyperedge"`
	} `xml:"graph"`
}

type graphMLNode struct {
	ID   string `xml:"id,attr"`
	Data []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"data"`
	NestedGraphs []struct{} `xml:"graph"`
}

func (b *builder) readGraphML(source string) error {
	decoder := xml.NewDecoder(strings.NewReader(source))
	// The source is UTF-8 by now, whatever its XML declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var file graphMLFile
	err := decoder.Decode(&file)
	if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return newLineError(syntaxErr.Line, "invalid GraphML: %s", syntaxErr.Msg)
	}
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("invalid GraphML: the file has no <graphml> element")
	case err != nil:
		return fmt.Errorf("invalid GraphML: %w", err)
	case len(file.Graphs) != 1:
		return fmt.Errorf("the GraphML file has %d graphs; expected 1", len(file.Graphs))
	case len(file.Graphs[0].Hyperedges) > 0:
		return errors.New("GraphML hyperedges are not supported")
	}
	// networkx declares one key for each type that an attribute's values have.
	isWeightKey := map[string]bool{}
	defaultWeight := ""
	for _, key := range file.Keys {
		appliesToNodes := key.For == "node" || key.For == "all" || key.For == ""
		if appliesToNodes && strings.EqualFold(cmp.Or(key.Name, key.ID), "weight") {
			isWeightKey[key.ID] = true
			defaultWeight = cmp.Or(defaultWeight, strings.TrimSpace(key.Default))
		}
	}
	names := file.findNodeNames()
	getName := func(id string) string { return cmp.Or(names[id], id) }
	for i, node := range file.Graphs[0].Nodes {
		if len(node.NestedGraphs) > 0 {
			return fmt.Errorf("node %q holds a nested graph, which is not supported", node.ID)
		}
		weight := defaultWeight
		for _, data := range node.Data {
			if isWeightKey[data.Key] {
				weight = data.Value
			}
		}
		if err := b.addNode(getName(node.ID), weight); err != nil {
			return err
		}
		if len(b.names)+len(b.points) <= i {
			return fmt.Errorf("two nodes have the id %q", node.ID)
		}
	}
	nameCount := len(b.names)
	for _, edge := range file.Graphs[0].Edges {
		if err := addParsedEdge(b, parseLabel, getName(edge.Source), getName(edge.Target), 0); err != nil {
			return err
		}
		if nameCount > 0 && len(b.names) > nameCount {
			return fmt.Errorf("an edge has the endpoint %q, but no node has that id", b.names[nameCount])
		}
	}
	return nil
}

// findNodeNames returns the attribute name by id, if the nodes are as igraph writes them: each
// has a generated id and a distinct name. Otherwise it returns nil.
func (f *graphMLFile) findNodeNames() map[string]string {
	isNameKey := map[string]bool{}
	for _, key := range f.Keys {
		isNameKey[key.ID] = key.Name == "name"
	}
	names, isUsed := map[string]string{}, map[string]bool{"": true}
	for i, node := range f.Graphs[0].Nodes {
		for _, data := range node.Data {
			if isNameKey[data.Key] {
				names[node.ID] = strings.TrimSpace(data.Value)
			}
		}
		if node.ID != fmt.Sprint("n", i) || isUsed[names[node.ID]] {
			return nil
		}
		isUsed[names[node.ID]] = true
	}
	return names
}

// addNode adds the vertex that has the given identifier in GraphML or DOT. Its weight may be empty.
func (b *builder) addNode(id, weight string) error {
	vertex, err := parseLabel(id)
	if err != nil {
		return err
	}
	if err := b.addVertex(vertex); err != nil || weight == "" {
		return err
	}
	return b.addWeight(vertex, weight, 0)
}
