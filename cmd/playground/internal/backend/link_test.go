package backend

import (
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/testkit"
)

// storedLink must open in every later version. It holds the counterexample after one move.
const storedLink = "v1.eJxUkMFqBCEQRP-lzh1wZjcXb_mFvUofZDVGEDdou5sw-O9BMyQ7l4LXXRZlb3DFPmIO0BuSFYlXDw0p0ebQki0g3H0Z4" +
	"wptNnxBr4Rv6Jel0zOuOy4T1YH-vGpfMsG7MCPNmU5M5kwrkzntukxVTGadupBi7oS7HcVkvNtQWhoJ-Cwxi3cgyC2E5B204" +
	"U7_hsMGl1cwoVgZH73echWbBX3MWv4tpJgJsV5azvM0UponfETn61uuD18q9LtN1fefAQBTgmLD"

func TestStoredLinkOpens(t *testing.T) {
	for name, link := range map[string]string{"unchanged": storedLink, "in a sentence": storedLink + ")."} {
		t.Run(name, func(t *testing.T) {
			opened := mergeMessages(t, Request{Link: link})
			require.Empty(t, opened.Error)
			merged := submitDocument(t, *opened.Document)
			assert.Equal(t, []string{"3/10", "1/5", "2/5", "1/10", "0"}, listFractions(merged.Answers.Solutions[0]))
			assert.Len(t, merged.Analysis.Variants[0].Position.History, 1)
			assert.Equal(t, "completed-edited, rate constant", merged.Analysis.Variants[1].Name)
			assert.Equal(t, "edited, rate constant", merged.Analysis.Variants[1].Changes)
		})
	}
}

func TestTruncatedLinkIsRejected(t *testing.T) {
	for length := range len(storedLink) {
		_, err := decodeLink(storedLink[:length])
		assert.ErrorContains(t, err, "damaged", "length %d", length)
	}
}

func TestInvalidDocumentInLinkIsRejected(t *testing.T) {
	for name, damage := range map[string]func(d *Document){
		"no rule set":       func(d *Document) { d.Variants = nil },
		"unknown rule set":  func(d *Document) { d.Variants[0].Rules = "other" },
		"unknown lattice":   func(d *Document) { d.Drawing.Lattice = "cubic" },
		"unnamed vertex":    func(d *Document) { d.Drawing.Lattice = "none" },
		"repeated point":    func(d *Document) { d.Drawing.Vertices = append(d.Drawing.Vertices, Vertex{}) },
		"fractional point":  func(d *Document) { d.Drawing.Vertices[0].X = 2.25 },
		"distant point":     func(d *Document) { d.Drawing.Vertices = append(d.Drawing.Vertices, Vertex{X: 1e300}) },
		"missing endpoint":  func(d *Document) { d.Drawing.Edges[0][0] = 3 },
		"long edge":         func(d *Document) { d.Drawing.Edges[0] = [2]int{0, 2} },
		"missing vertex":    func(d *Document) { d.Run = [][2]int{{-1, 0}} },
		"inactive vertex":   func(d *Document) { d.Run = [][2]int{{1, 0}} },
		"removed vertex":    func(d *Document) { d.Run = [][2]int{{0, 0}, {0, 0}} },
		"too long a script": func(d *Document) { d.Variants[0].Script = strings.Repeat("#", maxDocumentBytes) },
	} {
		t.Run(name, func(t *testing.T) {
			document := newDocument(t, "path:3")
			damage(&document)
			_, err := decodeLink(testkit.Must(encodeLink(document)))
			assert.ErrorContains(t, err, "damaged")
		})
	}
}

// A fuzzer cannot find zlib's checksum, so it mutates the document inside the link.
func FuzzLink(f *testing.F) {
	f.Add(testkit.Must(decompress(strings.TrimPrefix(storedLink, linkPrefix))))
	for _, content := range []string{"ktree:2x5", "rectangle:2x2", ring} {
		f.Add([]byte(encodeJSON(newDocument(f, content, scriptVariant, Variant{}))))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var document Document
		if json.Unmarshal(encoded, &document) != nil {
			return
		}
		if opened, err := decodeLink(testkit.Must(encodeLink(document))); err == nil {
			opened.HidesAnswers = true
			assert.Len(t, submitDocument(t, opened).Analysis.Variants, len(document.Variants))
		}
	})
}
