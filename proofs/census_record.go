package proofs

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"tggsolve/internal/text"
	"tggsolve/state/graph"
)

const (
	// censusVersion is the version of the files that writeRecords writes. readRecords also reads the earlier ones.
	censusVersion = 4
	// MaxCensusFileBytes is the limit on the size of a census file.
	MaxCensusFileBytes = 64 << 20

	censusFormatName = "tggsolve census"
)

// A censusRecord is the stored census of one rule set and rate law, whole or one shard.
//
// The checksum hashes the bytes that package encoding/json (v1) gives for a censusRecord. The
// fields of version 1 therefore keep their order, and later fields are omitted if empty.
type censusRecord struct {
	Format     string            `json:"format"`
	Version    int               `json:"version"`
	MaxSize    int               `json:"max_size"`
	Partial    bool              `json:"partial"`
	Lattice    string            `json:"lattice,omitempty"` // "square", or empty
	Stream     *streamRecord     `json:"stream,omitempty"`
	Rules      string            `json:"rules"`
	Rate       string            `json:"rate"`
	Shard      int               `json:"shard"`
	Shards     int               `json:"shards"`
	Sizes      []sizeRecord      `json:"sizes"`
	RuleFile   string            `json:"rule_file"`        // empty unless the rules are for the triangular grid
	Script     string            `json:"script,omitempty"` // the text of a rule script
	Parameters []parameterRecord `json:"parameters,omitempty"`
	Coords     string            `json:"coords,omitempty"` // "offset" if a script saw those; otherwise empty
	Checksum   string            `json:"checksum"`
}

// A parameterRecord holds the value of one parameter of the script or the rate law.
type parameterRecord struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A streamRecord identifies the graph6 input of a census.
type streamRecord struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"` // of every graph's line, including those of other shards
}

// A sizeRecord holds the counts for the graphs of one size.
type sizeRecord struct {
	Size             int           `json:"size"`
	Graphs           int64         `json:"graphs"`
	NonUniform       int64         `json:"non_uniform"`
	Deadlocks        *int64        `json:"deadlocks,omitempty"`      // nil if unknown, as before version 3
	Disconnections   *int64        `json:"disconnections,omitempty"` // nil without a script, and before version 4
	Renumbered       *int64        `json:"renumbered,omitempty"`     // likewise
	Deviation        string        `json:"largest_deviation"`
	Witnesses        []graphRecord `json:"witnesses"`
	DeviationWitness *graphRecord  `json:"largest_deviation_witness,omitempty"`
}

// A graphRecord holds a lattice graph in axial coordinates, or else a graph in graph6 format.
type graphRecord struct {
	Points [][2]int    `json:"points,omitempty"`
	Edges  [][2][2]int `json:"edges,omitempty"`
	Graph6 string      `json:"graph6,omitempty"`
}

// A recordList is a file that holds several censuses of the same graphs.
type recordList struct {
	Format   string         `json:"format"`
	Version  int            `json:"version"`
	Censuses []censusRecord `json:"censuses"`
}

// computeChecksum covers the values and not their layout, so a file may be reformatted.
func (r censusRecord) computeChecksum() string {
	r.Checksum = ""
	values, _ := json.Marshal(r) // a censusRecord holds no value that can fail
	return fmt.Sprintf("%x", sha256.Sum256(values))
}

// writeRecords writes one line of JSON. It sets the format, version and checksum of each record.
func writeRecords(w io.Writer, records ...censusRecord) (byteCount int64, err error) {
	list := recordList{Format: censusFormatName, Version: censusVersion}
	for _, record := range records {
		record.Format = censusFormatName
		record.Version = censusVersion
		record.Checksum = record.computeChecksum()
		list.Censuses = append(list.Censuses, record)
	}
	var file any = list
	if len(records) == 1 {
		file = list.Censuses[0]
	}
	data, err := json.Marshal(file)
	if err != nil {
		return 0, err
	}
	written, err := w.Write(append(data, '\n'))
	return int64(written), err
}

// readRecords reads a census file of any version, and rejects one that is
// truncated or altered. An error is a [*graph.SyntaxError] that has the file's name.
func readRecords(name string, r io.Reader) ([]censusRecord, error) {
	source, err := text.ReadAll(r, MaxCensusFileBytes)
	var records []censusRecord
	if err == nil {
		records, err = parseRecords(source)
	}
	if err == nil {
		return records, nil
	}
	lineNumber := 0
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		lineNumber = 1 + strings.Count(source[:syntaxErr.Offset], "\n")
	}
	return nil, &graph.SyntaxError{File: name, Line: lineNumber, Err: err}
}

func parseRecords(source string) ([]censusRecord, error) {
	var file struct {
		censusRecord
		Censuses []censusRecord `json:"censuses"`
	}
	err := json.Unmarshal([]byte(source), &file)
	switch {
	case file.Format == censusFormatName && file.Version > censusVersion:
		return nil, fmt.Errorf("this census has format version %d, and needs a newer tggsolve", file.Version)
	case err != nil:
		return nil, fmt.Errorf("invalid census JSON, which may be cut off: %w", err)
	case file.Format != censusFormatName:
		return nil, fmt.Errorf(`this is not a census file: its "format" is not %q`, censusFormatName)
	}
	records := file.Censuses
	if len(records) == 0 {
		records = []censusRecord{file.censusRecord}
	}
	for _, record := range records {
		if record.Checksum != record.computeChecksum() {
			return nil, errors.New("the census has been altered: its checksum is wrong")
		}
	}
	return records, nil
}
