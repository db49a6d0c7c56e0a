package english

import (
	"regexp"
	"strconv"
	"strings"
)

// This file knows the numbers that tell a time.

const year = `(?:1[89]|20)\d\d`

var (
	// dated matches a decade, a quarter or a date in figures, which can be nothing
	// else, and bareYears a year or a range of them, which might be counts.
	dated     = regexp.MustCompile(`^(?:` + year + `(?:-\d\d-\d\d|/\d\d?/\d\d?|[-/]\d\d|-?[QH]\d|-?W\d\d|[a-f]|s)|\d\d?[./]\d\d?[./]` + year + `)$`)
	bareYears = regexp.MustCompile(`^` + year + `(?:[-/]` + year + `)?$`)
	day       = regexp.MustCompile(`^(?:0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?$`)

	months = Set(`January February March April May June July August September October November December
		Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec`)
	// always put a time after them. So do the words of often, unless what is counted follows.
	always = Set("since until till during before after circa year early mid late pre post spring summer autumn fall winter")
	often  = Set("in by from between through throughout around as")
	// tallying words stand before a count, or between it and what it counts.
	tallying = Set(`whom which were only all total totalling totaling remaining further another approximately nearly almost
		included excluded enrolled recruited identified analysed analyzed screened randomised randomized comprised leaving reached
		yielded yielding involving including about sample size
		rose risen fell fallen grew grown increased decreased declined dropped reduced amounted came`)
	// verbs follow a count that stands for people, and joiners end a noun's phrase.
	verbs   = Set("were had met did received completed remained underwent developed")
	joiners = Set(`of for with without within on at among into over under against using when where while which who but we it there
		most many more fewer few some all both no only showed found`)
	// spans are the nouns that a year may describe.
	spans = Set(`analysis census cohorts criteria cycles data dollars editions estimates figures guidelines levels onwards prices rates
		recommendations results seasons series surveys values versus waves was is as has its this thus across`)
	// studied are counted too, but unlike the people of counted they may follow a label: "phase 3 studies".
	studied = Set(`studies papers abstracts citations clinics centres centers sites practices schools wards
		households families couples pairs twins mothers neonates newborns boys girls males females adolescents workers employees nurses
		physicians veterans volunteers donors recipients smokers users inpatients outpatients person animals mice rats species genes
		specimens biopsies tumours tumors cancers lesions fractures strokes infections isolates procedures operations visits encounters
		hospitalisations hospitalizations images scans eyes questionnaires measurements comparisons variables firms counties`)
	// arms are what people are counted into, and wholes what they are counted out of.
	arms   = Set("group arm placebo")
	wholes = Set("which whom them")
)

// shortDecade matches the 90s of '90s.
var shortDecade = regexp.MustCompile(`^\d0s$`)

// period returns how many tokens make a date, a year or a range of years.
func (c cursor) period() int {
	if strings.TrimRight(c.gap(0), "‘’'") != c.gap(0) && shortDecade.MatchString(c.token(0)) {
		return 1
	}
	for length := 3; length > 0; length-- {
		text := c.token(0)
		for i := 1; i < length; i++ {
			text += c.gap(i) + c.token(i)
		}
		switch {
		case c.token(length-1) == "":
		case dated.MatchString(text), length == 2 && bareYears.MatchString(text) && c.token(0) < c.token(1):
			return length
		case length == 1 && bareYears.MatchString(text):
			return one(c.isYear())
		}
	}
	return 0
}

// isYear tells a year from a count of the same digits. What stands before it says
// how much must follow to show a count.
func (c cursor) isYear() bool {
	first, last := c.yearsJoined()
	before, typed, next := first.word(-1), first.token(-1), c.word(1)
	capital := before != "" && typed != before
	noun := c.plural()
	// "The 2018 measurements" may well be those of a year, but not "the 2018 eligible studies".
	counts := counted[noun] || studied[noun] && (tallying[next] || next == "eligible" || next == "consecutive" || before == "from" && noun == next)
	switch {
	case first.longAgo() && last.farAhead():
		return false
	case always[before], months[typed], first.move(-1).isDay(), capital && (before == "in" || before == "by"):
		return !measures[next] || next == "per"
	case tallying[before], (before == "of" || before == "to") && tallying[first.word(-2)]:
		return false
	case first.i != last.i:
		return true
	case measures[next], c.isPart() && !determiners[before]:
		return false
	case often[before]: // in 2011 older adults, but "one built in 2010 followed women"
		return !counts || strings.HasSuffix(next, "ed") && !tallying[next] && next != noun
	case determiners[before]:
		return !counts && (noun == "" || first.word(-2) != "of")
	case capital && before != "of" && before != "among": // NHANES 2018
		return !counted[next] || typed == strings.ToUpper(typed)
	}
	// A count may stand for its people: "2011 were lost", "and 2011 in the placebo group", "2011 (45%)".
	placed := (next == "in" || next == "to") && (arms[c.word(2)] || arms[c.word(4)])
	alone := (verbs[next] || placed) && (before == "" || links[before]) || strings.HasPrefix(c.gap(1), " (") && c.move(1).isShare()
	return noun == "" && !alone && !c.farAhead()
}

// yearsJoined returns the ends of a pair such as "2003 to 2018", or else c twice.
// The comma of "In 2005, 2011 patients" joins nothing.
func (c cursor) yearsJoined() (first, last cursor) {
	if earlier, ok := c.earlier(); ok && (c.gap(0) != ", " || !counted[c.word(1)]) && bareYears.MatchString(earlier.token(0)) {
		return earlier, c
	}
	if links[c.word(1)] && bareYears.MatchString(c.word(2)) {
		return c, c.move(2)
	}
	return c, c
}

// plural returns the noun that the words after a number lead to, as in "2011 eligible
// tumours". A noun that a year may describe is none.
func (c cursor) plural() string {
	for by := 1; by <= 3; by++ {
		word := c.word(by)
		switch {
		case word == "", spans[word], joiners[word], verbs[word], determiners[word], often[word], always[word], links[word]:
			return ""
		case counted[word], studied[word], strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us"):
			return word
		}
	}
	return ""
}

// isPart recognises either number of "2011 of 3400" or "2011/3400", and "2011 of whom".
func (c cursor) isPart() bool {
	amount := func(by int) bool {
		return c.move(by).startsWithDigit() && !bareYears.MatchString(c.token(by)) && len(c.token(by)) > 2
	}
	return c.word(1) == "of" && (amount(2) || wholes[c.word(2)] || strings.HasPrefix(c.gap(2), " "+Opaque)) ||
		c.gap(1) == "/" && amount(1) || c.gap(0) == "/" && amount(-1)
}

// isShare reports whether a percentage follows a number.
func (c cursor) isShare() bool { return strings.HasPrefix(c.gap(1), "%") }

func (c cursor) longAgo() bool { return c.token(0) < "1970" }

// farAhead leaves out the round years, which projections use.
func (c cursor) farAhead() bool {
	n, _ := strconv.Atoi(c.token(0))
	return n > 2040 && n%5 != 0
}

func (c cursor) isDay() bool {
	month := func(by int) bool { return c.word(by) != "" && months[c.token(by)] }
	return day.MatchString(c.token(0)) && (month(-1) && !counted[c.word(1)] || month(1) || c.word(1) == "of" && month(2))
}
