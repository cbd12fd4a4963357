package graphio

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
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

// A graphMLFilter yields the tokens of GraphML without its extensions, because encoding/xml
// would match app:id as id. It also bounds the depth.
type graphMLFilter struct {
	decoder   *xml.Decoder
	namespace string // of the root
	depth     int
}

func (f *graphMLFilter) Token() (xml.Token, error) {
	token, err := f.decoder.Token()
	switch element := token.(type) {
	case xml.StartElement:
		if f.depth == 0 {
			f.namespace = element.Name.Space
		}
		f.depth++
		if f.depth > MaxNestingDepth {
			return nil, f.locateError(errNesting)
		}
		isForeign := func(a xml.Attr) bool { return a.Name.Space != "" }
		if element.Name.Space != f.namespace || slices.ContainsFunc(element.Attr, isForeign) {
			return xml.StartElement{Name: f.maskName(element.Name), Attr: slices.DeleteFunc(element.Attr, isForeign)}, nil
		}
	case xml.EndElement:
		f.depth--
		if element.Name.Space != f.namespace {
			return xml.EndElement{Name: f.maskName(element.Name)}, nil
		}
	}
	return token, err
}

// maskName renames an element of another namespace, so that it matches no field.
func (f *graphMLFilter) maskName(name xml.Name) xml.Name {
	if name.Space != f.namespace && name.Space != "" {
		name.Local = "extension"
	}
	return name
}

func (f *graphMLFilter) locateError(err error) error {
	lineNumber, _ := f.decoder.InputPos()
	return addLineNumber(lineNumber, err)
}

// checkEnd allows only comments, processing instructions and spaces after the root element.
func (f *graphMLFilter) checkEnd() error {
	for {
		token, err := f.decoder.Token()
		data, _ := token.(xml.CharData)
		_, isElement := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil || isElement || len(bytes.TrimSpace(data)) > 0:
			return f.locateError(errors.New("invalid GraphML: content after the root element"))
		}
	}
}

// xmlEncodingPattern finds the encoding in an XML declaration.
var xmlEncodingPattern = compileLazily(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

func (b *builder) readGraphML(source string, raw []byte) (err error) {
	match := xmlEncodingPattern().FindStringSubmatch(source)
	// The byte-order mark has already selected between UTF-8 and UTF-16.
	if match != nil && !strings.HasPrefix(strings.ToLower(match[1]), "utf") {
		if source, err = decodeSource(raw, match[1]); err != nil {
			return err
		}
	}
	filter := graphMLFilter{decoder: xml.NewDecoder(strings.NewReader(source))}
	filter.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var file graphMLFile
	err = xml.NewTokenDecoder(&filter).Decode(&file)
	if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return newLineError(syntaxErr.Line, "invalid GraphML: %s", syntaxErr.Msg)
	}
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("invalid GraphML: the file has no <graphml> element")
	case errors.Is(err, errNesting):
		return err
	case err != nil:
		return fmt.Errorf("invalid GraphML: %w", err)
	case len(file.Graphs) != 1:
		return fmt.Errorf("the GraphML file has %d graphs; expected 1", len(file.Graphs))
	case len(file.Graphs[0].Hyperedges) > 0:
		return errors.New("GraphML hyperedges are not supported")
	}
	return cmp.Or(filter.checkEnd(), b.addGraphML(&file))
}

func (b *builder) addGraphML(file *graphMLFile) error {
	nameByKey := map[string]string{}
	var defaults nodeAttributes
	for _, key := range file.Keys {
		if key.For != "node" && key.For != "all" && key.For != "" {
			continue
		}
		nameByKey[key.ID] = cmp.Or(key.Name, key.ID)
		// networkx declares one key for each type that an attribute's values have, and not all have a default.
		if value := strings.TrimSpace(key.Default); value != "" {
			defaults.set(nameByKey[key.ID], value)
		}
	}
	attributes := slices.Repeat([]nodeAttributes{defaults}, len(file.Graphs[0].Nodes))
	for i, node := range file.Graphs[0].Nodes {
		if len(node.NestedGraphs) > 0 {
			return fmt.Errorf("node %q holds a nested graph, which is not supported", node.ID)
		}
		for _, data := range node.Data {
			attributes[i].set(nameByKey[data.Key], data.Value)
		}
		vertex, err := b.parseLabel(node.ID)
		if err == nil {
			err = b.addNode(vertex, attributes[i])
		}
		if err != nil {
			return err
		}
	}
	for _, edge := range file.Graphs[0].Edges {
		if err := addNodeEdge(b, b.parseLabel, edge.Source, edge.Target); err != nil {
			return err
		}
	}
	return b.renameSerialNodes(attributes)
}
