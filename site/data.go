package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/manuscript"
	"github.com/driftpress/driftpress/site/offline"
)

// The data behind the panel and the search. A page opened from disk cannot
// fetch, so each arrives as a script that hands over its packed JSON.
const (
	resultsData  = "results"
	passagesData = "passages"
	sourceData   = "source"

	sourceScript = "data/source.js"
)

func dataScript(name string, data offline.Packed) []byte {
	return fmt.Appendf(nil, "driftpress.receive(%q,\n\"%s\");\n", name, data)
}

// dataFile returns the path under which offline.html holds a script's JSON.
func dataFile(name string) string { return "data/" + name + ".json" }

// packJSON packs a value made only of strings, integers, slices and maps,
// which always encodes.
func packJSON[T any](value T) offline.Packed {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return offline.Pack(out.Bytes())
}

// Unpack returns the JSON that [ResultsScript] or [PassagesFile] carries.
func Unpack(script []byte) ([]byte, error) {
	parts := bytes.Split(script, []byte(`"`))
	if len(parts) != 5 || string(parts[0]) != "driftpress.receive(" || string(bytes.TrimSpace(parts[2])) != "," ||
		string(bytes.TrimSpace(parts[4])) != ");" {
		return nil, errors.New("not a data script that driftpress wrote")
	}
	data, err := offline.Packed(parts[3]).Unpack()
	if err != nil {
		return nil, fmt.Errorf("the data script is damaged: %w", err)
	}
	return data, nil
}

// results holds results.json in each form that a site needs.
type results struct {
	json, script []byte
	packed       offline.Packed
	// version keeps a browser from pairing new pages with results that it has cached.
	version string
}

func encodeResults(ledger *trace.Ledger) (results, error) {
	data, err := ledger.JSON()
	packed := offline.Pack(data)
	return results{data, dataScript(resultsData, packed), packed, fmt.Sprintf("%08x", crc32.ChecksumIEEE(data))}, err
}

// A Passage is a sentence, heading, table or figure of a page.
type Passage struct {
	// Page is the page's path in the site.
	Page string
	manuscript.Passage
}

type passageIndex struct {
	// Titles holds the short title of each page.
	Titles   map[string]string
	Passages []Passage
}

func packPassages(pages []*page) offline.Packed {
	index := passageIndex{Titles: map[string]string{}, Passages: []Passage{}}
	for _, p := range pages {
		index.Titles[p.Path] = p.name()
		for _, passage := range p.Passages {
			index.Passages = append(index.Passages, Passage{p.Path, passage})
		}
	}
	return packJSON(index)
}

// ReadPassages returns the passages of [PassagesFile], in reading order.
func ReadPassages(script []byte) ([]Passage, error) {
	var index passageIndex
	data, err := Unpack(script)
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", PassagesFile, err)
	}
	for _, p := range index.Passages {
		for _, mentions := range [][]manuscript.Mention{p.Values, p.Claims} {
			for _, m := range mentions {
				if m.Start < 0 || m.Start > m.End || m.End > len(p.Text) {
					return nil, fmt.Errorf("%s is damaged: %s lies outside its passage", PassagesFile, m.Key)
				}
			}
		}
	}
	return index.Passages, nil
}

// ReadOffline returns what an offline.html holds, under the paths of a site
// folder: results.json, [PassagesFile], the downloads, and the body of each
// page, whose ids and links are rewritten for the single file.
func ReadOffline(html []byte) (map[string][]byte, error) {
	files, err := offline.Read(html)
	if err != nil {
		return nil, err
	}
	for _, file := range []string{ResultsFile, dataFile(passagesData)} {
		if files[file] == nil {
			return nil, fmt.Errorf("the offline file is incomplete: it lacks %s", file)
		}
	}
	files[PassagesFile] = dataScript(passagesData, offline.Pack(files[dataFile(passagesData)]))
	delete(files, dataFile(passagesData))
	return files, nil
}
