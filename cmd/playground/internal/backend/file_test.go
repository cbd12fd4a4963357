package backend

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openText(t *testing.T, name, content string) Message {
	t.Helper()
	return mergeMessages(t, Request{File: &File{Name: name, Content: []byte(content)}})
}

func TestPastedLinkOpens(t *testing.T) {
	const address = "https://example.org/tggsolve.html#"
	for name, content := range map[string]string{
		"address":       address + storedLink + "\n",
		"file on disk":  "file:///C:/My Files/tggsolve.html#" + storedLink,
		"fragment":      "#" + storedLink,
		"payload":       storedLink,
		"in a sentence": "See <" + address + storedLink + ">, and try it.",
		"wrapped":       address + storedLink[:40] + "\n" + storedLink[40:],
	} {
		t.Run(name, func(t *testing.T) {
			opened := openText(t, "pasted text", content)
			require.NotNil(t, opened.Document, opened.Error)
			assert.Len(t, opened.Document.Drawing.Vertices, 5)
		})
	}
	for _, content := range []string{address, address + "v1.eJ", address + storedLink[:90], "https://example.org/"} {
		assert.Contains(t, openText(t, "pasted text", content).Error, "the link is damaged", content)
	}
}

func TestRulesOpen(t *testing.T) {
	const table = "name = 'mine'\nrules = [\n]\n"
	for name, test := range map[string]struct {
		fileName, content string
		expected          Variant
	}{
		"pasted script":  {"pasted text", uniformScript, Variant{Rules: "script", Script: uniformScript}},
		"broken script":  {"a.py", "def list_moves(g, v", Variant{Rules: "script", Script: "def list_moves(g, v"}},
		"named script":   {"my rule.star", "x", Variant{Rules: "script", Script: "x", ScriptName: "my rule.star"}},
		"unusable name":  {"a,b.star", "x", Variant{Rules: "script", Script: "x"}},
		"UTF-16":         {"A.STAR", "\xff\xfe#\x00\r\x00\n\x00", Variant{Rules: "script", Script: "#\n"}},
		"pasted table":   {"pasted text", table, Variant{Rules: "table", Table: table}},
		"table by title": {"a.toml", "x", Variant{Rules: "table", Table: "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.JSONEq(t, encodeJSON(test.expected), encodeJSON(openText(t, test.fileName, test.content).Variant))
		})
	}
	assert.Contains(t, openText(t, "a.star", strings.Repeat("#", 1<<20+1)).Error, "a.star: the file size")
}

func TestSkippedTitleIsReported(t *testing.T) {
	opened := openText(t, "pasted text", "My small graph\nx y\n0 0\n1 0\n")
	assert.Equal(t, `Skipped as a title: "My small graph".`, opened.Warning)
}

func TestGraphThatResemblesOtherTextOpens(t *testing.T) {
	for name, content := range map[string]string{
		"link in a comment":  "# from https://example.org/tggsolve.html#" + storedLink + "\na b\n",
		"addresses as names": "https://a.example,https://b.example\n",
		"keywords as names":  "def rules\n",
	} {
		t.Run(name, func(t *testing.T) {
			opened := openText(t, "pasted text", content)
			require.NotNil(t, opened.Drawing, opened.Error)
			assert.Len(t, opened.Drawing.Vertices, 2)
		})
	}
}
