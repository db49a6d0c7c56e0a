package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/driftpress/driftpress/analysis/trace"
	"github.com/driftpress/driftpress/site/problem"
)

const configFile = "site.yaml"

// A config is site.yaml. Every field is optional, as is the file.
type config struct {
	Title        string     `yaml:"title"`
	Description  string     `yaml:"description"`
	Nav          []navEntry `yaml:"nav"`
	URL          string     `yaml:"url"`
	Repository   string     `yaml:"repository"`
	Branch       string     `yaml:"branch"`
	Bibliography string     `yaml:"bibliography"`
	Footer       string     `yaml:"footer"`

	text []byte
}

var configFields = []string{"title", "description", "nav", "url", "repository", "branch", "bibliography", "footer"}

type navEntry struct {
	Page  string `yaml:"page"`
	Label string `yaml:"label"`
}

// UnmarshalYAML accepts a bare file name too.
func (n *navEntry) UnmarshalYAML(decode func(any) error) error {
	if decode(&n.Page) == nil {
		return nil
	}
	type fields navEntry
	return decode((*fields)(n))
}

func (r *render) readConfig() {
	if !slices.Contains(r.content, configFile) {
		return
	}
	text, _ := r.readContent(configFile)
	text = []byte(plainText(text))
	c := &r.config
	if err := yaml.UnmarshalWithOptions(text, c, yaml.Strict()); err != nil {
		r.problems = append(r.problems, yamlProblem(r.named(configFile), text, err))
	}
	c.text = text
	for _, address := range []*string{&c.URL, &c.Repository} {
		u, err := url.Parse(*address)
		if *address != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil) {
			r.failConfig(*address, "this must be a public web address that starts with https:// and holds no user name")
			*address = ""
		}
		*address = strings.TrimRight(*address, "/")
	}
	c.Repository = strings.TrimSuffix(c.Repository, ".git")
}

// failConfig records a fault at the place where site.yaml has the given value.
func (r *render) failConfig(value, message string) {
	text := r.config.text
	r.problems = append(r.problems, problem.At(r.named(configFile), text, bytes.Index(text, []byte(value)), message))
}

func yamlProblem(file string, text []byte, err error) problem.Problem {
	fault, ok := errors.AsType[yaml.Error](err)
	if !ok || fault.GetToken() == nil {
		return problem.Problem{File: file, Message: err.Error()}
	}
	token := fault.GetToken()
	p := lineProblem(file, text, token.Position.Line, fault.GetMessage())
	p.Column = token.Position.Column
	if _, ok := errors.AsType[*yaml.UnknownFieldError](err); ok {
		p.Message = trace.Unknown("field", token.Value, append([]string{"page", "label"}, configFields...)).Error()
	} else if _, ok := errors.AsType[*yaml.SyntaxError](err); !ok && !strings.Contains(p.Message, "already defined") {
		p.Message = "this value has the wrong form: nav is a list of files or of {page, label}, and the other fields are text"
	}
	return p
}

// lineProblem returns a problem at the start of a line.
func lineProblem(file string, text []byte, line int, message string) problem.Problem {
	p := problem.Problem{File: file, Line: line, Column: 1, Message: message}
	if lines := bytes.Split(text, []byte("\n")); line >= 1 && line <= len(lines) {
		p.Excerpt = string(lines[line-1])
	}
	return p
}

// publicAddress returns where a file of the site is published, if that is known.
func (c *config) publicAddress(file string) string {
	if c.URL == "" {
		return ""
	}
	if file == homePage {
		file = ""
	}
	return c.URL + "/" + escapePath(file)
}

// hostedSource returns the address of a source file in the repository, if there is one.
func (c *config) hostedSource(file string) string {
	if c.Repository == "" {
		return ""
	}
	return fmt.Sprintf("%s/blob/%s/%s", c.Repository, escapePath(cmp.Or(c.Branch, "HEAD")), escapePath(file))
}

func escapePath(file string) string { return (&url.URL{Path: file}).EscapedPath() }
