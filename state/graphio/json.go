package graphio

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tggsolve/internal/text"
)

// A nodeLinkFile is networkx's node-link format. The edges are under "links" before networkx 3.6, and in D3.
type nodeLinkFile struct {
	Graph struct {
		Coordinates string `json:"coordinates,omitempty"`
		Lattice     string `json:"lattice,omitempty"`
	} `json:"graph"`
	Nodes []nodeLinkNode `json:"nodes"`
	Edges []nodeLinkEdge `json:"edges"`
	Links []nodeLinkEdge `json:"links,omitempty"`
}

type nodeLinkNode struct {
	ID     jsontext.Value `json:"id"`
	Weight jsontext.Value `json:"weight,omitempty"`
}

type nodeLinkEdge struct {
	Source jsontext.Value `json:"source"`
	Target jsontext.Value `json:"target"`
}

func (b *builder) readJSON(source string) error {
	var err error
	content := strings.TrimLeft(source, " \t\n")
	switch {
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
	var file nodeLinkFile
	if err := json.Unmarshal([]byte(source), &file, json.MatchCaseInsensitiveNames(true)); err != nil {
		return err
	}
	if file.Nodes == nil || (file.Edges == nil) == (file.Links == nil) {
		return errors.New("this JSON object is not a supported format; " + expectedJSON)
	}
	if file.Graph.Coordinates != "" {
		if err := b.applyDeclaration("coordinates", file.Graph.Coordinates); err != nil {
			return err
		}
	}
	if err := b.applyDeclaration("lattice", file.Graph.Lattice); err != nil {
		return err
	}
	for i, node := range file.Nodes {
		vertex, err := parseJSONLabel(node.ID)
		if err == nil {
			err = b.addVertex(vertex)
		}
		if err == nil && !vertex.isPoint && len(b.names) <= i {
			err = fmt.Errorf("an earlier node also has the name %v", vertex)
		}
		if err == nil && node.Weight != nil {
			err = b.addWeight(vertex, formatJSONCell(node.Weight), 0)
		}
		if err != nil {
			return fmt.Errorf(`"id" or "weight" of node %d: %w`, i+1, err)
		}
	}
	nameCount := len(b.names)
	for i, edge := range slices.Concat(file.Edges, file.Links) {
		err := addParsedEdge(b, parseJSONLabel, edge.Source, edge.Target, 0)
		if err == nil && len(b.names) > nameCount {
			err = fmt.Errorf("no node has the id %q", b.names[nameCount])
		}
		if err != nil {
			return fmt.Errorf(`"source" or "target" of edge %d: %w`, i+1, err)
		}
	}
	return nil
}

// parseJSONLabel reads a pair of numbers as a point, and a string or a number as a name.
func parseJSONLabel(value jsontext.Value) (label, error) {
	switch value.Kind() {
	case '"':
		return label{name: formatJSONCell(value)}, nil
	case '0':
		return parseLabelCell(string(value))
	case '[':
		vertex, err := parseLabel(formatJSONCell(value))
		if err != nil || vertex.isPoint {
			return vertex, err
		}
	}
	return label{}, fmt.Errorf("the value is %s; expected a string, a number or a pair of integers",
		cmp.Or(strings.Trim(text.QuotePrefix(string(value)), `"`), "missing"))
}

// formatJSONCell returns a valid value as a table would hold it.
func formatJSONCell(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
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
			err = addParsedEdge(b, parseJSONLabel, values[0], values[1], 0)
		}
		if err != nil {
			return fmt.Errorf("element %d: %w", i+1, err)
		}
	}
	return nil
}
