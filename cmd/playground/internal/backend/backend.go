// Package backend answers the requests of the browser page. It keeps no state between
// requests, so the page cancels one by terminating the Web Worker that runs it.
package backend

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"tggsolve/internal/limits"
	"tggsolve/state/graph"
)

// Text from a browser may hold an unpaired surrogate.
var allowInvalidUTF8 = jsontext.AllowInvalidUTF8(true)

// A Request sets one of Document, File and Link.
type Request struct {
	Document *Document `json:"document"` // to analyse and solve
	Variant  int       `json:"variant"`  // the index of the document's variant to use
	Seed     uint64    `json:"seed"`     // of [Position.RandomMove]
	File     *File     `json:"file"`     // to open
	Link     string    `json:"link"`     // to open
}

// A Message is one part of the answer to a request.
type Message struct {
	// The answer to a document. Only that for the first variant has Link and Graph.
	Link     string     `json:"link,omitzero"`
	Graph    *GraphInfo `json:"graph,omitzero"`
	Analysis *Analysis  `json:"analysis,omitzero"`
	Output   string     `json:"output,omitzero"` // all that a script has printed so far
	Progress *Progress  `json:"progress,omitzero"`
	Solution *Solution  `json:"solution,omitzero"`

	// The answer to a file or a link is one of these three, and perhaps a warning.
	Drawing  *Drawing  `json:"drawing,omitzero"`
	Variant  *Variant  `json:"variant,omitzero"`
	Document *Document `json:"document,omitzero"`
	Warning  string    `json:"warning,omitzero"`

	Error string `json:"error,omitzero"`
}

// HandleJSON is [Handle] for a request and messages in JSON. An error becomes the last message.
func HandleJSON(ctx context.Context, encodedRequest string, send func(encodedMessage string)) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	sendMessage := func(message Message) {
		encoded, err := encodeMessage(message)
		if err != nil {
			cancel(err)
		}
		if ctx.Err() == nil {
			send(encoded)
		}
	}
	var request Request
	err := json.Unmarshal([]byte(encodedRequest), &request, allowInvalidUTF8)
	if err == nil {
		err = cmp.Or(Handle(ctx, request, sendMessage), context.Cause(ctx))
	}
	if err != nil {
		encoded, _ := encodeMessage(Message{Error: err.Error()}) // a string always has an encoding
		send(encoded)
	}
}

func encodeMessage(message Message) (string, error) {
	encoded, err := json.Marshal(message, allowInvalidUTF8)
	size := float64(len(encoded))
	limitErr := limits.Check(graph.FileSize, "the size of the answer", graph.ExactAmount, size, maxMessageBytes)
	return string(encoded), cmp.Or(err, addCommandHint(limitErr))
}

// Handle sends each message as soon as it is known. For a document, those are its link, its analysis,
// and then progress and the solution, unless the document hides the answers.
func Handle(ctx context.Context, request Request, send func(Message)) error {
	var opened Message
	var err error
	switch {
	case request.Document != nil:
		return handleDocument(ctx, request, send)
	case request.File != nil:
		opened, err = openFile(*request.File)
	case request.Link != "":
		opened, err = openLink(request.Link)
	default:
		err = errors.New("the request has no document, file or link")
	}
	if err == nil {
		send(opened)
	}
	return err
}

func handleDocument(ctx context.Context, request Request, send func(Message)) error {
	document := *request.Document
	if err := document.validate(); err != nil {
		return err
	}
	if request.Variant < 0 || request.Variant >= len(document.Variants) {
		return fmt.Errorf("the document has no variant at index %d", request.Variant)
	}
	g, err := document.Drawing.buildGraph()
	if err != nil {
		return err
	}
	info, err := g.describe()
	if err != nil {
		return err
	}
	if request.Variant == 0 {
		link, err := encodeLink(document)
		if err != nil {
			return err
		}
		send(Message{Link: link, Graph: info})
	}

	var output outputBuffer
	a := analyzer{document: document, variantIndex: request.Variant, graph: g, graphInfo: info, output: &output}
	analysis, s := a.analyze(request.Seed)
	send(Message{Analysis: analysis, Output: output.String()})
	if s != nil && !document.HidesAnswers {
		solution := s.computeSolution(ctx, func(progress Progress) {
			send(Message{Progress: &progress, Output: output.String()})
		})
		send(Message{Solution: solution, Output: output.String()})
	}
	return nil
}
