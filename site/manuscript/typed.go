package manuscript

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Opaque stands in checked text for anything that was not typed as prose: a
// value, a citation, code or maths.
const Opaque = "\uFFFC"

// A Typed is a number that was typed, at a byte offset of the checked text.
type Typed struct {
	Offset int
	Text   string
}

// TypedNumbers returns the numbers of plain text that ought to come from the
// ledger: digits, multipliers such as "twice", and quantities in words such as
// "forty percent". Years, dates, names such as HbA1c, labels such as "Study 1",
// URLs and the given literals pass.
func TypedNumbers(text string, literals []string) []Typed {
	return typedNumbers(text, findLiterals(text, literals))
}

func typedNumbers(text string, exempt []stretch) []Typed {
	if len(exempt) > 0 {
		masked := []byte(text)
		for _, at := range exempt {
			for i := at.start; i < at.end; i++ {
				masked[i] = '#'
			}
		}
		text = string(masked)
	}
	var found []Typed
	all := tokenize(text)
	for i := 0; i < len(all); i++ {
		c, length := cursor{text, all, i}, 1
		if !all[i].digits {
			length = c.spelledOut()
		} else if excused := c.excused(); excused > 0 {
			i += excused - 1
			continue
		}
		if length > 0 {
			start, end := all[i].start, all[i+length-1].end
			if strings.HasPrefix(text[end:], "%") {
				end++
			}
			found = append(found, Typed{start, text[start:end]})
			i += length - 1
		}
	}
	return found
}

// A token is a word or a number. A hyphen divides tokens, but a decimal point does not.
type token struct {
	stretch
	digits bool
}

// addressStart matches how a URL, an identifier or an email address begins.
var addressStart = regexp.MustCompile(`(?i)^(?:[a-z]+://|www\.|(?:doi|arxiv|pmid|isbn):\s?|10\.\d{4,9}/|[\w.+-]+@[\w-]+\.)`)

func tokenize(text string) []token {
	tokens := make([]token, 0, len(text)/5)
	for i := 0; i < len(text); {
		t := token{stretch: stretch{i, i}}
		c, size := utf8.DecodeRuneInString(text[i:])
		for ; inWord(c) || t.end > i && separatesDigits(text, t.end); c, size = utf8.DecodeRuneInString(text[t.end:]) {
			t.digits = t.digits || unicode.IsNumber(c)
			t.end += size
		}
		if t.end == i {
			i += size
			continue
		}
		if strings.ContainsRune(":/@.", c) && !strings.HasPrefix(text[t.end:], ". ") {
			if start := addressStart.FindString(text[i:min(len(text), i+64)]); start != "" {
				rest := strings.TrimLeftFunc(text[i+len(start):], func(c rune) bool { return !unicode.IsSpace(c) })
				i = len(text) - len(rest)
				continue
			}
		}
		tokens, i = append(tokens, t), t.end
	}
	return tokens
}

// A cursor stands at one token, and sees its neighbours by distance.
type cursor struct {
	text   string
	tokens []token
	i      int
}

func (c cursor) move(by int) cursor { return cursor{c.text, c.tokens, c.i + by} }

// token returns a token as typed, or "" past either end.
func (c cursor) token(by int) string {
	if i := c.i + by; i >= 0 && i < len(c.tokens) {
		return c.text[c.tokens[i].start:c.tokens[i].end]
	}
	return ""
}

// gap returns what stands before a token, with any space or dash in its plainest form.
func (c cursor) gap(by int) string {
	i, start, end := c.i+by, 0, len(c.text)
	if i < 0 || i > len(c.tokens) {
		return ""
	}
	if i > 0 {
		start = c.tokens[i-1].end
	}
	if i < len(c.tokens) {
		end = c.tokens[i].start
	}
	return strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return ' '
		case c == '–' || c == '‑' || c == '‐':
			return '-'
		}
		return c
	}, c.text[start:end])
}

// word returns a neighbour in small letters, or "" if punctuation other than a
// hyphen stands between.
func (c cursor) word(by int) string {
	for i := min(by, 0) + 1; i <= max(by, 0); i++ {
		if gap := c.gap(i); gap != " " && gap != "-" {
			return ""
		}
	}
	return strings.ToLower(c.token(by))
}

var (
	// period matches a year, a decade, a range of years or a date in figures.
	period = regexp.MustCompile(`^(?:` + year + `(?:-\d\d-\d\d|/\d\d?/\d\d?|[-/](?:` + year + `|\d\d)|-?[QH]\d|-?W\d\d|s)?|\d\d?[./]\d\d?[./]` + year + `)$`)
	day    = regexp.MustCompile(`^(?:0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?$`)
	// item matches the number of a table or a section, and release a version.
	item    = regexp.MustCompile(`^\d\d?(?:\.\d\d?)*[a-zA-Z]?$`)
	release = regexp.MustCompile(`^(?:v\d+(?:\.\d+)*|\d+\.\d+\.\d+)$`)

	months = set(`January February March April May June July August September October November December
		Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec`)
	// counted are the nouns that show a number to be a count, whatever it looks like.
	counted = set(`adults bins cases cells children controls days deaths draws events folds hours individuals
		iterations men observations participants patients people per percent percentage permutations persons points
		records repeats repetitions replicates replications resamples respondents rows runs samples seeds simulations
		splits subjects times trials women bootstrap random simulated fold`)
	// labels number a thing when they have a capital, and names do in any case.
	// "by" is there for the licence CC BY 4.0.
	labels = set(`aim algorithm analysis appendix box chapter cohort equation example experiment figure hypothesis item level
		model note panel paper part question rule scenario section site statement step study studies table tier wave
		go python r numpy scipy pandoc quarto by`)
	names        = set("type stage phase grade version")
	abbreviated  = set("fig figs eq eqs sec ch no vol")
	pages        = set("p pp page pages")
	sentenceTime = set("In By Since From Until Before After During since until before after during")
)

const year = `(?:1[89]|20)\d\d`

// excused returns how many tokens, from one with digits, make a name, a date
// or a label; or zero if it is a typed number.
func (c cursor) excused() int {
	t := c.token(0)
	if first, _ := utf8.DecodeRuneInString(t); !unicode.IsNumber(first) {
		// A name has no decimals, and "x2" is a multiplier.
		multiplier := first == 'x' && strings.Trim(t[1:], "0123456789") == ""
		return one(release.MatchString(t) || !multiplier && !strings.ContainsAny(t, ".,"))
	}
	before, after := strings.TrimSpace(c.gap(0)), strings.TrimSpace(c.gap(1))
	if last, _ := utf8.DecodeLastRuneInString(before); strings.ContainsRune("=<>≤≥≈~±×$€£", last) ||
		strings.HasPrefix(after, "%") || strings.HasPrefix(after, "×") {
		return 0
	}
	for length := 3; length > 1; length-- {
		text := t
		for i := 1; i < length; i++ {
			text += c.gap(i) + c.token(i)
		}
		if c.token(length-1) != "" && period.MatchString(text) {
			return length
		}
	}
	if counted[c.word(1)] {
		// "In 2018 participants fasted" tells a time, and "type 2 cases" a kind.
		return one(period.MatchString(t) && (sentenceTime[c.token(-1)] || months[c.token(-1)]) || names[c.word(-1)] && item.MatchString(t) || c.endsName())
	}
	return one(period.MatchString(t) || release.MatchString(t) || c.endsName() || c.isDay() || c.isLabel())
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// endsName recognises SHA-256, COVID-19 and SARS-CoV-2.
func (c cursor) endsName() bool {
	name := c.token(-1)
	return c.gap(0) == "-" && len(name) > 1 && !isDigit(name[0]) && strings.ContainsFunc(name[1:], unicode.IsUpper) &&
		!strings.ContainsAny(c.token(0), ".,")
}

func (c cursor) isDay() bool {
	month := func(by int) bool { return c.word(by) != "" && months[c.token(by)] }
	return day.MatchString(c.token(0)) && (month(-1) || month(1) || c.word(1) == "of" && month(2))
}

// isLabel recognises "Study 1", "type 2", "p. 31" and "Tables 2, 3 and 5".
func (c cursor) isLabel() bool {
	const longestList = 8
	for listed := range longestList {
		t, word, gap := c.token(0), c.token(-1), c.gap(0)
		lower := strings.ToLower(word)
		singular := strings.TrimSuffix(lower, "s")
		switch {
		case pages[lower] && (gap == ". " || gap == "." || gap == " " && len(lower) > 2):
			return !strings.ContainsAny(t, ".,")
		case abbreviated[lower] && gap == ". " && (word != lower || lower != "no"):
			return item.MatchString(t)
		case names[singular] && (gap == " " || gap == "-"):
			return item.MatchString(t)
		case (labels[lower] || labels[singular]) && word != lower && word != "By" && gap == " ":
			return item.MatchString(t) && t[0] != '0' && (listed == 0 || lower != singular)
		case !item.MatchString(t) && strings.Trim(t, "0123456789") != "" || strings.HasPrefix(t, "0"):
			return false
		case gap == " " && slices.Contains([]string{"and", "or", "to"}, word):
			c = c.move(-2)
		case gap == "-" || gap == ", ":
			c = c.move(-1)
		default:
			return false
		}
		if t := c.token(0); t == "" || !isDigit(t[0]) {
			return false
		}
	}
	return false
}
