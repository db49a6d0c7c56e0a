package offline

import (
	"errors"
	"html"
	"regexp"
	"strings"
)

// Most of a page with large figures is out of sight: the data for their scripts,
// and long tables that are folded away. Those parts travel packed while the
// rest of the page stays readable.
const (
	partMark      = `<template data-part></template>`
	partSeparator = "\x00"
	partsSuffix   = ".parts"
	// leastParts is the size below which packing them is not worth a wait on opening.
	leastParts = 16 << 10
	// leastFolded is the size from which a details element is set aside.
	leastFolded = 12 << 10
)

// setAside returns page with a mark in place of each script and each very long
// details element, and those parts in order, each with a separator after it.
func setAside(page string) (rest string, parts []string) {
	var kept []string
	copied, taken := 0, 0
	for at := past(page, 0, "<"); at < len(page); at = past(page, at, "<") {
		name := page[at:nameEnd(page, at)]
		if name != "script" && name != "details" {
			continue
		}
		end := elementEnd(page, at, name)
		if end < 0 || name == "details" && end-at < leastFolded {
			continue
		}
		kept, parts = append(kept, page[copied:at-1]), append(parts, page[at-1:end], partSeparator)
		taken += end - at
		copied, at = end, end
	}
	if taken < leastParts || strings.Contains(page, partMark) || strings.Contains(page, partSeparator) {
		return page, nil
	}
	return strings.Join(append(kept, page[copied:]), partMark), parts
}

// elementEnd returns the offset after the end tag of the element whose name
// starts at the given offset, or -1.
func elementEnd(page string, at int, name string) int {
	for open := 1; open > 0; open-- {
		content, _, closed := strings.Cut(page[at:], "</"+name+">")
		if !closed {
			return -1
		}
		open += strings.Count(content, "<"+name+">") + strings.Count(content, "<"+name+" ")
		at += len(content) + len("</>") + len(name)
	}
	return at
}

var (
	tag      = regexp.MustCompile(`<[^>]*>?`)
	blockEnd = regexp.MustCompile(`<details|</(li|p|h\d|figcaption|div)>`)
)

// excerpt returns the opening text of the element with the given id, up to the
// end of its first block or to anything folded away inside it.
func excerpt(page, id string) string {
	const longest = 240
	_, rest, _ := strings.Cut(page, ` id="`+html.EscapeString(id)+`"`)
	rest = rest[past(rest, 0, ">"):]
	block := blockEnd.Split(rest[:min(len(rest), 20*longest)], 2)[0]
	text := strings.TrimSpace(html.UnescapeString(tag.ReplaceAllString(block, "")))
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// putBack undoes setAside.
func putBack(rest, parts string) (string, error) {
	around, taken := strings.Split(rest, partMark), strings.Split(parts, partSeparator)
	if len(around) != len(taken) {
		return "", errors.New("its packed parts do not fit")
	}
	var page strings.Builder
	for i := range around {
		page.WriteString(around[i])
		page.WriteString(taken[i])
	}
	return page.String(), nil
}
