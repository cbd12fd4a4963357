package backend

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"

	"tggsolve/internal/text"
	"tggsolve/state/graph"
)

// A link is the fragment of the page's URL: linkPrefix, and then a [Document] as JSON, in zlib's
// format, in URL-safe Base64. zlib's checksum detects a link that was truncated or altered.
const (
	linkPrefix       = "v1."
	maxDocumentBytes = 8 << 20
)

func encodeLink(document Document) (string, error) {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	if err := errors.Join(json.MarshalWrite(writer, document, allowInvalidUTF8), writer.Close()); err != nil {
		return "", err
	}
	return linkPrefix + base64.RawURLEncoding.EncodeToString(compressed.Bytes()), nil
}

func decodeLink(link string) (document Document, err error) {
	payload, hasPrefix := strings.CutPrefix(link, linkPrefix)
	if !hasPrefix {
		return Document{}, fmt.Errorf("the link is damaged or too new: expected #%s at its start", linkPrefix)
	}
	// A link that is copied from a sentence may bring punctuation with it.
	encoded, err := decompress(strings.TrimRight(payload, ".,;:!?)]"))
	if err != nil {
		return Document{}, fmt.Errorf("the link is damaged or incomplete: %w", err)
	}
	err = json.Unmarshal(encoded, &document, json.RejectUnknownMembers(true))
	if err == nil {
		err = document.validate()
	}
	if err == nil {
		err = checkRun(document)
	}
	if err != nil {
		return Document{}, fmt.Errorf("the link is damaged: %w", err)
	}
	return document, nil
}

func decompress(payload string) ([]byte, error) {
	reader, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(payload)))
	if err != nil {
		return nil, err
	}
	return text.ReadBytes(reader, maxDocumentBytes)
}

// checkRun rejects a run that the rules do not allow. A script that fails during the run is part of the document.
func checkRun(document Document) error {
	if len(document.Run) == 0 {
		return nil
	}
	g, err := document.Drawing.buildGraph()
	if err != nil {
		return err
	}
	rules, err := document.Variants[0].loadRules(chooseDefaultRules(document.Drawing, g))
	if err != nil {
		return err
	}
	j, err := newJob(g, document.Variants[0], rules)
	if err != nil {
		return err
	}
	_, err = j.replayRun(document.Run)
	if _, isRuleError := errors.AsType[*graph.RuleError](err); isRuleError {
		return nil
	}
	return err
}
