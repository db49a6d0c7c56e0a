package offline

import "strings"

// editAttributes returns page with each attribute passed through edit, which
// gets its name and its value as written. When edit reports a change, its text
// replaces the whole attribute.
//
// Pages are the well-formed output of templates and run to megabytes, so this
// jumps from tag to tag, several times as fast as a full HTML tokenizer.
func editAttributes(page string, edit func(name, value string) (text string, changed bool)) string {
	var out strings.Builder
	out.Grow(len(page) + len(page)/8)
	copied := 0
	for at := 0; at < len(page); {
		at = past(page, at, "<")
		if strings.HasPrefix(page[at:], "!--") {
			at = past(page, at, "-->")
			continue
		}
		if at == len(page) || page[at]|0x20 < 'a' || page[at]|0x20 > 'z' {
			continue // an end tag
		}
		tag := page[at:nameEnd(page, at)]
		for at += len(tag); at < len(page) && page[at] != '>'; {
			start, end := at, nameEnd(page, at)
			if end == start {
				at++
				continue
			}
			var value string
			value, at = attributeValue(page, end)
			if text, changed := edit(page[start:end], value); changed {
				out.WriteString(page[copied:start])
				out.WriteString(text)
				copied = at
			}
		}
		if tag == "script" || tag == "style" || tag == "textarea" {
			at = past(page, at, "</"+tag)
		}
	}
	out.WriteString(page[copied:])
	return out.String()
}

// past returns the offset after the next mark, or the end.
func past(page string, at int, mark string) int {
	if i := strings.Index(page[at:], mark); i >= 0 {
		return at + i + len(mark)
	}
	return len(page)
}

func nameEnd(page string, at int) int {
	for at < len(page) && page[at] > ' ' && page[at] != '>' && page[at] != '=' && page[at] != '/' {
		at++
	}
	return at
}

// attributeValue reads the value, if any, that follows a name.
func attributeValue(page string, at int) (value string, end int) {
	if at+1 >= len(page) || page[at] != '=' {
		return "", at
	}
	at++
	if quote := page[at : at+1]; quote == `"` || quote == "'" {
		end = past(page, at+1, quote)
		return strings.TrimSuffix(page[at+1:end], quote), end
	}
	for end = at; end < len(page) && page[end] > ' ' && page[end] != '>'; {
		end++
	}
	return page[at:end], end
}
