// Package backend answers the requests of the browser page. It keeps no state between
// requests, so the page cancels one by terminating the Web Worker that runs it.
package backend

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"tggsolve/internal/limits"
	"tggsolve/internal/text"
	"tggsolve/state/graph"
	"tggsolve/state/script"
)

// Text from a browser may hold an unpaired surrogate.
var allowInvalidUTF8 = jsontext.AllowInvalidUTF8(true)

// A Request sets one of Document, File, RulesFile and Link.
type Request struct {
	Document  *Document `json:"document"`  // to analyse and solve
	Seed      uint64    `json:"seed"`      // of [Position.RandomMove]
	File      *File     `json:"file"`      // to read as a drawing
	RulesFile *File     `json:"rulesFile"` // to decode as the source of a script or a rule table
	Link      string    `json:"link"`      // to read as a document
}

// A Message is one part of the answer to a request.
type Message struct {
	Link     string    `json:"link,omitzero"`
	Analysis *Analysis `json:"analysis,omitzero"`
	Progress *Progress `json:"progress,omitzero"`
	Answers  *Answers  `json:"answers,omitzero"`
	Drawing  *Drawing  `json:"drawing,omitzero"`
	Warning  string    `json:"warning,omitzero"` // accompanies a Drawing
	Document *Document `json:"document,omitzero"`
	Source   string    `json:"source,omitzero"`
	Error    string    `json:"error,omitzero"`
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
// and then progress and answers, unless the document hides them.
func Handle(ctx context.Context, request Request, send func(Message)) error {
	switch {
	case request.Document != nil:
		return handleDocument(ctx, *request.Document, request.Seed, send)
	case request.File != nil:
		drawing, warning, err := readDrawing(*request.File)
		if err != nil {
			return err
		}
		send(Message{Drawing: &drawing, Warning: warning})
	case request.RulesFile != nil:
		source, err := text.ReadAll(bytes.NewReader(request.RulesFile.Content), script.MaxFileBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", request.RulesFile.Name, err)
		}
		send(Message{Source: source})
	case request.Link != "":
		document, err := decodeLink(request.Link)
		if err != nil {
			return err
		}
		send(Message{Document: &document})
	default:
		return errors.New("the request has no document, file or link")
	}
	return nil
}

func handleDocument(ctx context.Context, document Document, seed uint64, send func(Message)) error {
	if err := document.validate(); err != nil {
		return err
	}
	link, err := encodeLink(document)
	if err != nil {
		return err
	}
	send(Message{Link: link})
	analysis, jobs, err := analyzeDocument(document, seed)
	if err != nil {
		return err
	}
	send(Message{Analysis: &analysis})
	if !document.HidesAnswers {
		solveJobs(ctx, jobs, send)
	}
	return nil
}
