package graphio

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tggsolve/internal/text"
)

// A nodeLinkFile is networkx's node-link format. The edges are under "links" before networkx 3.6, and in D3.
type nodeLinkFile struct {
	Directed jsontext.Value `json:"directed,omitempty"`
	Graph    map[string]any `json:"graph"`
	Nodes    []nodeLinkNode `json:"nodes"`
	Edges    []nodeLinkEdge `json:"edges"`
	Links    []nodeLinkEdge `json:"links,omitempty"`
}

type nodeLinkNode struct {
	ID     jsontext.Value `json:"id"`
	Weight jsontext.Value `json:"weight,omitempty"`
	Name   jsontext.Value `json:"name,omitempty"`
	Label  jsontext.Value `json:"label,omitempty"`
}

type nodeLinkEdge struct {
	Source jsontext.Value `json:"source"`
	Target jsontext.Value `json:"target"`
}

func (b *builder) readJSON(source string) error {
	err := checkNesting(source)
	content := strings.TrimLeft(source, " \t\n")
	switch {
	case err != nil:
	case !strings.HasPrefix(content, "["):
		err = b.readNodeLink(source)
	case strings.HasPrefix(strings.TrimLeft(content[1:], " \t\n"), "{"):
		err = b.readJSONRecords(source)
	default:
		err = b.readJSONArrays(source)
	}
	findLineNumber := func(offset int64) int { return 1 + strings.Count(source[:min(int(offset), len(source))], "\n") }
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return newLineError(findLineNumber(syntaxErr.ByteOffset), "invalid JSON: %w", syntaxErr.Err)
	}
	if typeErr, ok := errors.AsType[*json.SemanticError](err); ok {
		return newLineError(findLineNumber(typeErr.ByteOffset), "unexpected JSON value at %q; %s",
			typeErr.JSONPointer, expectedJSON)
	}
	return err
}

const expectedJSON = `expected an array of points, edges or records, or a node-link object with "nodes" and "edges"`

func (b *builder) readNodeLink(source string) error {
	// Growing the slice would take a fifth of the time.
	file := nodeLinkFile{Nodes: make([]nodeLinkNode, 0, min(strings.Count(source, `"id":`), maxReservedRows))}
	err := json.Unmarshal([]byte(source), &file, json.MatchCaseInsensitiveNames(true))
	if errors.Is(err, jsontext.ErrDuplicateName) { // "ID" beside "id" is another attribute
		file = nodeLinkFile{}
		err = json.Unmarshal([]byte(source), &file)
	}
	if err != nil {
		return err
	}
	if len(file.Nodes) == 0 || (file.Edges == nil) == (file.Links == nil) {
		return errors.New("this JSON object is not a supported format; " + expectedJSON + "; " + supportedFormats)
	}
	for _, key := range slices.Sorted(maps.Keys(file.Graph)) {
		value, _ := file.Graph[key].(string)
		if key := normalizeDeclarationKey(key); value != "" && (key == "coordinates" || key == "lattice") {
			if err := b.applyDeclaration(key, value); err != nil {
				return err
			}
		}
	}
	parseID := b.parseJSONLabel
	if file.hasLiteralNames() {
		parseID = b.parseLiteralName
	}
	hasIDs := slices.ContainsFunc(file.Nodes, func(node nodeLinkNode) bool { return node.ID != nil })
	b.reserveNames(len(file.Nodes))
	attributes := make([]nodeAttributes, len(file.Nodes))
	for i, node := range file.Nodes {
		if !hasIDs { // D3's links then refer to the nodes by index
			node.ID = strconv.AppendInt(nil, int64(i), 10)
		}
		attributes[i] = nodeAttributes{name: formatJSONCell(node.Name), label: formatJSONCell(node.Label)}
		if node.Weight != nil { // null and "" are invalid weights, not absent ones
			attributes[i].weight = cmp.Or(formatJSONCell(node.Weight), string(node.Weight))
		}
		vertex, err := parseID(node.ID)
		if err == nil {
			err = b.addNode(vertex, attributes[i])
		}
		if err != nil {
			return fmt.Errorf(`"id" or "weight" of node %d: %w`, i+1, err)
		}
	}
	if file.Edges == nil {
		file.Edges = file.Links
	}
	if hasIDs {
		if err := file.resolveIndexLinks(); err != nil {
			return err
		}
	}
	for i, edge := range file.Edges {
		if err := addNodeEdge(b, parseID, edge.Source, edge.Target); err != nil {
			return fmt.Errorf(`"source" or "target" of edge %d: %w`, i+1, err)
		}
	}
	return b.renameSerialNodes(attributes)
}

// resolveIndexLinks replaces each endpoint with the id of the node at that index, if every endpoint
// is a valid index and some endpoint is no id. D3 links nodes by index unless it is told otherwise.
func (f *nodeLinkFile) resolveIndexLinks() error {
	isEndpoint := make([]bool, len(f.Nodes)) // by index
	for _, edge := range f.Edges {
		for _, endpoint := range []jsontext.Value{edge.Source, edge.Target} {
			index, err := parseInteger(string(endpoint))
			if err != nil || index < 0 || index >= len(f.Nodes) {
				return nil //nolint:nilerr // an endpoint that is no index must be an id
			}
			isEndpoint[index] = true
		}
	}
	isID := make([]bool, len(f.Nodes)) // by number
	var reorderedID jsontext.Value     // a string such as "2" that is the id of a node at another index
	for index, node := range f.Nodes {
		if number, err := parseInteger(formatJSONCell(node.ID)); err == nil && 0 <= number && number < len(isID) {
			isID[number] = true
			if node.ID.Kind() == '"' && number != index {
				reorderedID = node.ID
			}
		}
	}
	hasUnknownID := false
	for index := range f.Nodes {
		hasUnknownID = hasUnknownID || isEndpoint[index] && !isID[index]
	}
	switch {
	case hasUnknownID:
		for i, edge := range f.Edges {
			source, _ := parseInteger(string(edge.Source))
			target, _ := parseInteger(string(edge.Target))
			f.Edges[i] = nodeLinkEdge{Source: f.Nodes[source].ID, Target: f.Nodes[target].ID}
		}
	case reorderedID != nil && len(f.Edges) > 0:
		return fmt.Errorf("ambiguous: the endpoints are numbers, which could be indexes of nodes, or ids such as %s; "+
			"write each endpoint as the id of its node, in quotes", reorderedID)
	}
	return nil
}

// hasLiteralNames recognizes a graph without coordinates as [Write] stores it: "graph" is empty, and
// there is no "directed", which networkx always writes. Stored graphs must keep their vertices.
func (f *nodeLinkFile) hasLiteralNames() bool {
	return f.Graph != nil && len(f.Graph) == 0 && f.Directed == nil
}

// parseLiteralName is parseJSONLabel, except that a string is a name exactly as it is written.
func (b *builder) parseLiteralName(value jsontext.Value) (label, error) {
	if value.Kind() == '"' {
		return label{name: formatJSONCell(value)}, nil
	}
	return b.parseJSONLabel(value)
}

// parseJSONLabel reads a string, a number or a pair of numbers.
func (b *builder) parseJSONLabel(value jsontext.Value) (label, error) {
	switch value.Kind() {
	case '"':
		return b.parseLabel(formatJSONCell(value))
	case '0':
		return b.parseLabelCell(string(value))
	case '[':
		vertex, err := b.parseLabel(formatJSONCell(value))
		if err != nil || vertex.isPoint || b.Lattice == NoLattice {
			return vertex, err
		}
	}
	return label{}, fmt.Errorf("the value is %s; expected a string, a number or a pair of integers",
		cmp.Or(strings.Trim(text.QuotePrefix(strings.ReplaceAll(string(value), `"`, "'")), `"`), "missing"))
}

// formatJSONCell returns a valid value as a table would hold it.
func formatJSONCell(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		if bytes.IndexByte(value, '\\') < 0 { // saves a copy
			return string(value[1 : len(value)-1])
		}
		unquoted, _ := jsontext.AppendUnquote(nil, value)
		return string(unquoted)
	case '[':
		return strings.Join(strings.Fields(string(value)), "")
	case 'n':
		return ""
	}
	return string(value)
}

// readJSONRecords reads an array of objects as a table whose header is their keys.
func (b *builder) readJSONRecords(source string) error {
	var records []map[string]jsontext.Value
	if err := json.Unmarshal([]byte(source), &records); err != nil {
		return err
	}
	var keys []string
	isKnown := map[string]bool{}
	for _, record := range records {
		for key := range record {
			if !isKnown[key] {
				isKnown[key] = true
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	table := tableReader{builder: b, columns: parseColumns(keys)}
	if table.kind == noColumns || table.kind == unnamedColumns {
		return fmt.Errorf("the records have the keys %s; expected x and y, q and r, or source and target",
			text.QuotePrefix(strings.Join(keys, ", ")))
	}
	if err := b.checkColumns(table.columns); err != nil {
		return err
	}
	cells := make([]string, len(keys))
	usedIndexes := slices.Concat(table.indexes, []int{table.weightIndex})
	for i, record := range records {
		for _, index := range usedIndexes {
			if index >= 0 {
				cells[index] = formatJSONCell(record[keys[index]])
			}
		}
		if err := table.addRecord(cells, 0); err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
	}
	return nil
}

// readJSONArrays reads an array of points or edges. Without strings, it is also a list literal.
func (b *builder) readJSONArrays(source string) error {
	var rows [][]jsontext.Value
	hasStrings := strings.Contains(source, `"`)
	if !hasStrings && jsontext.Value(source).IsValid() {
		b.Format = Auto
		return b.readList(line{number: 1, rest: source}, header{})
	}
	if err := json.Unmarshal([]byte(source), &rows); err != nil {
		return err
	}
	for i, values := range rows {
		// A third value holds the edge's weight or attributes.
		err := errors.New("expected an edge: two vertices, and perhaps its weight or attributes")
		if len(values) == 2 || len(values) == 3 && strings.ContainsRune("{0n", rune(values[2].Kind())) {
			err = addParsedEdge(b, b.parseJSONLabel, values[0], values[1], 0)
		}
		if err != nil {
			return fmt.Errorf("element %d: %w", i+1, err)
		}
	}
	return nil
}
