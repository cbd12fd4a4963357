package backend

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json/v2"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tggsolve/internal/text"
)

// A link is the fragment of the page's URL: a version, a full stop, and then a [Document] as JSON, in
// zlib's format, in URL-safe Base64. zlib's checksum detects a link that was truncated or altered.
const (
	firstLinkVersion, linkVersion = "v1", "v2"
	maxDocumentBytes              = 8 << 20
)

// base64Prefix ends before any padding, and before the punctuation of a sentence that holds the link.
var base64Prefix = regexp.MustCompile(`^[\w-]*`)

func encodeLink(document Document) (string, error) {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	err := json.MarshalWrite(writer, document, allowInvalidUTF8, json.Deterministic(true))
	if err := errors.Join(err, writer.Close()); err != nil {
		return "", err
	}
	return linkVersion + "." + base64.RawURLEncoding.EncodeToString(compressed.Bytes()), nil
}

// openLink returns a message with a Document.
func openLink(link string) (Message, error) {
	version, payload, _ := strings.Cut(link, ".")
	if version != firstLinkVersion && version != linkVersion {
		return Message{}, fmt.Errorf("the link is damaged or too new: expected #%s. or #%s. after the page's address",
			firstLinkVersion, linkVersion)
	}
	encoded, err := decompress(payload)
	if err != nil {
		return Message{}, fmt.Errorf("the link is damaged or incomplete: %w", err)
	}
	opened := Message{Document: new(Document)}
	err = json.Unmarshal(encoded, opened.Document, json.RejectUnknownMembers(true))
	if err == nil {
		err = opened.Document.validate()
	}
	if err == nil && version == firstLinkVersion {
		opened.Warning = migrateRun(opened.Document)
	}
	if err == nil {
		err = checkRun(*opened.Document)
	}
	if err != nil {
		return Message{}, fmt.Errorf("the link is damaged: %w", err)
	}
	return opened, nil
}

// decompress ignores line breaks, which mail inserts, and any text after the end of the zlib stream.
func decompress(payload string) ([]byte, error) {
	payload = base64Prefix.FindString(strings.Join(strings.Fields(payload), ""))
	reader, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(payload)))
	if err != nil {
		return nil, err
	}
	return text.ReadBytes(reader, maxDocumentBytes)
}

// startRun returns a stepper for the first variant, in its initial state. The drawing must not be empty.
func startRun(document Document) (*stepper, error) {
	g, err := document.Drawing.buildGraph()
	if err != nil {
		return nil, err
	}
	rules, err := analyzer{document: document, graph: g, output: new(outputBuffer)}.loadRules()
	if err != nil {
		return nil, err
	}
	s, err := newStepper(g, document.Variants[0], rules)
	if err != nil {
		return nil, err
	}
	return s, s.evaluator.Reset()
}

// checkRun rejects a move that the rules do not allow. Any other error, such as a
// script that fails or an unfinished rate, is part of the document, and the page shows it.
func checkRun(document Document) error {
	if len(document.Run) == 0 {
		return nil
	}
	s, err := startRun(document)
	for i := 0; i < len(document.Run) && err == nil; i++ {
		err = s.applyStep(document.Run[i])
	}
	if errors.Is(err, errInvalidStep) {
		return err
	}
	return nil
}

// migrateRun upgrades a document of version 1, whose rules numbered named vertices in the order of the drawing,
// and not in that of the command. The numbering decides the order of a vertex's moves, so their indexes may change.
// If the run is impossible under the command's numbering, the vertices are renamed so that both numberings agree.
func migrateRun(document *Document) (warning string) {
	g, err := document.Drawing.buildGraph()
	if err != nil || len(document.Run) == 0 || g.HasPoints() || slices.IsSorted(g.vertices) {
		return ""
	}
	renamed := *document
	renamed.Drawing.Vertices = slices.Clone(document.Drawing.Vertices)
	for index, name := range g.Names {
		renamed.Drawing.Vertices[index].Name = name
	}
	if run, err := translateRun(renamed, *document); err == nil {
		document.Run = run
		return ""
	}
	*document = renamed
	return "The script in this link numbered the vertices in the order in which they were drawn. " +
		"They are now named in that order, so that the run and the odds are as they were."
}

// translateRun returns a run of destination that passes through the same states as the run of source.
func translateRun(source, destination Document) (run [][2]int, err error) {
	original, originalErr := startRun(source)
	translated, translatedErr := startRun(destination)
	if err := errors.Join(originalErr, translatedErr); err != nil {
		return nil, err
	}
	listLabels := func(s *stepper) []string {
		return orderByIndex(s.graph, s.election.FormatLabels(s.evaluator.CopyState()))
	}
	for _, step := range source.Run {
		if err := original.applyStep(step); err != nil {
			return nil, err
		}
		before := translated.evaluator.CopyState()
		for step[1] = 0; ; step[1]++ { // ends with errInvalidStep after the last move
			if err := errors.Join(translated.evaluator.Load(before), translated.applyStep(step)); err != nil {
				return nil, err
			}
			if slices.Equal(listLabels(translated), listLabels(original)) {
				break
			}
		}
		run = append(run, step)
	}
	return run, nil
}
