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

// A graphMLReader walks the tokens of a file. xml.Unmarshal would match an extension such as
// app:id as id, and ignore whatever follows the root element.
type graphMLReader struct {
	decoder    *xml.Decoder
	hasRoot    bool
	namespace  string // of the root
	graphCount int

	keys  []graphMLKey
	ids   []string
	data  []graphMLData
	edges [][2]string

	yEdLabels []string // by node: its first label that is not blank
}

// A graphMLKey declares an attribute. Its name is empty if it does not apply to nodes.
type graphMLKey struct{ id, name, defaultValue string }

type graphMLData struct {
	nodeIndex  int
	key, value string
}

// These stand for the names of elements that GraphML itself does not define.
const (
	xmlDocument    = "/" // the parent of the root element
	ignoredElement = ""
	yEdGraphics    = "y:*"     // a part of the appearance of a node
	yEdLabel       = "y:label" // the text that yEd shows on a node
)

// yEdNamespacePrefix starts the namespaces of the yEd application and of yEd Live.
const yEdNamespacePrefix = "http://www.yworks.com/xml/"

var xmlEncodingPattern = compileLazily(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

func (b *builder) readGraphML(source string, raw []byte) (err error) {
	match := xmlEncodingPattern().FindStringSubmatch(source[:min(len(source), maxSignatureBytes)])
	// The byte-order mark has already selected between UTF-8 and UTF-16.
	if match != nil && !strings.HasPrefix(strings.ToLower(match[1]), "utf") {
		if source, err = decodeSource(raw, match[1]); err != nil {
			return err
		}
	}
	r := graphMLReader{decoder: xml.NewDecoder(strings.NewReader(source))}
	// Growing the slices would take a tenth of the time.
	r.ids = make([]string, 0, min(strings.Count(source, "<node "), maxReservedRows))
	r.yEdLabels = make([]string, 0, cap(r.ids))
	r.edges = make([][2]string, 0, min(strings.Count(source, "<edge "), maxReservedRows))
	r.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	_, err = r.readContent(xmlDocument, 0)
	if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return newLineError(syntaxErr.Line, "invalid GraphML: %s", syntaxErr.Msg)
	}
	switch lineNumber, _ := r.decoder.InputPos(); {
	case !errors.Is(err, io.EOF):
		return addLineNumber(lineNumber, err)
	case !r.hasRoot:
		return errors.New("invalid GraphML: the file has no <graphml> element")
	case r.graphCount != 1:
		return fmt.Errorf("the GraphML file has %d graphs; expected 1", r.graphCount)
	}
	return b.addGraphML(&r)
}

var errAfterRoot = errors.New("invalid GraphML: content after the root element")

// readContent reads up to the end of the element parent, and returns its text if that is a value.
func (r *graphMLReader) readContent(parent string, depth int) (string, error) {
	var value []byte
	for {
		token, err := r.decoder.Token()
		switch token := token.(type) {
		case xml.EndElement:
			return string(value), nil
		case xml.StartElement:
			err = r.readElement(token, parent, depth+1)
		case xml.CharData:
			if parent == "data" || parent == "default" || parent == yEdLabel {
				value = append(value, token...)
			} else if parent == xmlDocument && r.hasRoot && len(bytes.TrimSpace(token)) > 0 {
				err = errAfterRoot
			}
		}
		if err != nil {
			return "", err
		}
	}
}

func (r *graphMLReader) readElement(element xml.StartElement, parent string, depth int) error {
	switch name := element.Name.Local; {
	case depth > maxNestingDepth:
		return errNesting
	case parent == xmlDocument && r.hasRoot:
		return errAfterRoot
	case parent == xmlDocument && name != "graphml":
		return fmt.Errorf("invalid GraphML: the root element is %q; expected graphml", name)
	case parent == xmlDocument:
		r.hasRoot, r.namespace = true, element.Name.Space
	}
	name, err := r.addElement(element, parent)
	if err != nil {
		return err
	}
	value, err := r.readContent(name, depth)
	switch name {
	case "default":
		r.keys[len(r.keys)-1].defaultValue = strings.TrimSpace(value)
	case yEdLabel:
		label := &r.yEdLabels[len(r.ids)-1]
		*label = cmp.Or(*label, strings.TrimSpace(value))
	case "data":
		key := findAttribute(element, "key")
		r.data = append(r.data, graphMLData{nodeIndex: len(r.ids) - 1, key: key, value: value})
	}
	return err
}

// addElement records the attributes of an element, and returns its name or ignoredElement.
func (r *graphMLReader) addElement(element xml.StartElement, parent string) (name string, err error) {
	name = element.Name.Local
	isYEd := strings.HasPrefix(element.Name.Space, yEdNamespacePrefix) && (parent == "data" || parent == yEdGraphics)
	switch {
	case isYEd && (name == "NodeLabel" || name == "Label.Text"):
		return yEdLabel, nil
	case isYEd:
		return yEdGraphics, nil
	case element.Name.Space != r.namespace && element.Name.Space != "":
		return ignoredElement, nil
	}
	switch parent + ">" + name {
	case xmlDocument + ">graphml", "key>default", "node>data":
	case "graphml>key":
		key := graphMLKey{id: findAttribute(element, "id")}
		if domain := findAttribute(element, "for"); domain == "node" || domain == "all" || domain == "" {
			key.name = cmp.Or(findAttribute(element, "attr.name"), key.id)
		}
		r.keys = append(r.keys, key)
	case "graphml>graph":
		r.graphCount++
	case "graph>node":
		r.ids = append(r.ids, findAttribute(element, "id"))
		r.yEdLabels = append(r.yEdLabels, "")
	case "graph>edge":
		r.edges = append(r.edges, [2]string{findAttribute(element, "source"), findAttribute(element, "target")})
	case "graph>hyperedge":
		err = errors.New("GraphML hyperedges are not supported")
	case "graphml>node", "graphml>edge", "node>node", "node>edge", "edge>node", "edge>edge":
		err = fmt.Errorf("invalid GraphML: <%s> is inside <%s>; expected it directly inside <graph>", name, parent)
	case "node>graph":
		err = fmt.Errorf("node %q holds a nested graph, which is not supported", r.ids[len(r.ids)-1])
	case "edge>graph":
		err = errors.New("an edge holds a nested graph, which is not supported")
	default:
		name = ignoredElement
	}
	return name, err
}

// findAttribute returns the value of an attribute without a namespace, or "".
func findAttribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name == (xml.Name{Local: name}) {
			return attribute.Value
		}
	}
	return ""
}

func (b *builder) addGraphML(r *graphMLReader) error {
	nameByKey := map[string]string{}
	var defaults nodeAttributes
	for _, key := range r.keys {
		nameByKey[key.id] = cmp.Or(nameByKey[key.id], key.name)
		// networkx declares one key for each type that an attribute's values have, and not all have a default.
		if key.defaultValue != "" {
			defaults.set(key.name, key.defaultValue)
		}
	}
	attributes := slices.Repeat([]nodeAttributes{defaults}, len(r.ids))
	for _, data := range r.data {
		attributes[data.nodeIndex].set(nameByKey[data.key], data.value)
	}
	b.reserveNames(len(r.ids))
	b.namedEdges = make([][2]int, 0, len(r.edges))
	for i, id := range r.ids {
		attributes[i].label = cmp.Or(attributes[i].label, r.yEdLabels[i])
		vertex, err := b.parseLabel(id)
		if err == nil {
			err = b.addNode(vertex, attributes[i])
		}
		if err != nil {
			return err
		}
	}
	for _, edge := range r.edges {
		if err := addNodeEdge(b, b.parseLabel, edge[0], edge[1]); err != nil {
			return err
		}
	}
	return b.renameSerialNodes(attributes)
}
