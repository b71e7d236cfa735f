package contract

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"autoresearch/internal/budget"
)

// PricesDate is the day on which the built-in prices were taken.
const PricesDate = "2026-12-29"

//go:embed prices.yaml
var builtInPrices string

// A Model is what a table says of one.
type Model struct {
	Price   budget.Price
	Context int  // 0 if not known
	Own     bool // from the user's table
}

// Prices is the built-in table, with the user's own over it.
type Prices map[string]Model

// PricesFile is where the user's own table is, if they have one.
func PricesFile() string {
	config, _ := os.UserConfigDir() // without one, approval fails and says so
	return filepath.Join(config, "autoresearch", "prices.yaml")
}

// LoadPrices reads both tables.
func LoadPrices() (Prices, error) {
	prices, file := Prices{}, PricesFile()
	own, err := ReadText(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := errors.Join(prices.add(builtInPrices, false), prices.add(own, true)); err != nil {
		return nil, relocate(err, file)
	}
	return prices, nil
}

func (p Prices) add(source string, own bool) error {
	root, err := parseYAML(source)
	if err != nil || root.node == nil {
		return err
	}
	return root.entries(func(name string, v value) error {
		m := Model{Own: own}
		err := readPrice(&m.Price, fields{"context": one(&m.Context, parseTokens)})(v)
		p[modelKey(name)] = m
		return err
	})
}

// Find looks a model up by its name, and then without its provider and its date.
func (p Prices) Find(name string) Model {
	key := modelKey(name)
	bare := key[strings.LastIndexByte(key, '/')+1:]
	for _, key := range []string{key, bare, dated.ReplaceAllString(bare, "")} {
		if m, ok := p[key]; ok {
			return m
		}
	}
	return Model{}
}

var dated = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

// modelKey is the same for claude-sonnet-4.6 and claude-sonnet-4-6.
func modelKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), ".", "-") }

// readPrice errs on the dear side for what is left out, since a cap rests on it.
func readPrice(p *budget.Price, others fields) func(value) error {
	return func(v value) error {
		*p = budget.Price{Known: true, Input: -1, Output: -1, CacheWrite: -1, CacheRead: -1}
		others["input"], others["output"] = one(&p.Input, parseDollars), one(&p.Output, parseDollars)
		others["cache_write"], others["cache_read"] = one(&p.CacheWrite, parseDollars), one(&p.CacheRead, parseDollars)
		if v.isMapping() {
			if err := v.read(others); err != nil {
				return err
			}
		}
		if p.Input < 0 || p.Output < 0 {
			return v.errorf("needs input and output\nhint: {input: 3, output: 15}, in dollars for a million tokens")
		}
		if p.CacheWrite < 0 {
			p.CacheWrite = 1.25 * p.Input
		}
		if p.CacheRead < 0 {
			p.CacheRead = p.Input
		}
		return nil
	}
}
