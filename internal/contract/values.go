package contract

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

func verbatim(s string) (string, error) { return s, nil }

// parseName reads what verify is to print on a line.
func parseName(s string) (string, error) {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return "", fmt.Errorf("%q has a line break or a control character\nhint: write it as verify prints it, without colours", s)
	}
	return s, nil
}

func choice[T any](options map[string]T) func(string) (T, error) {
	return func(s string) (T, error) {
		v, ok := options[strings.ToLower(s)]
		if !ok {
			return v, fmt.Errorf("%q is not an option\nhint: use one of %s", s, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
		}
		return v, nil
	}
}

func word(options ...string) func(string) (string, error) {
	words := map[string]string{}
	for _, option := range options {
		words[option] = option
	}
	return choice(words)
}

var parseBool = choice(map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false})

var (
	minimize = regexp.MustCompile(`(?i)^(min|minimi[sz]e|minimum|low(er|est)?|less|fewer|smaller|down|decrease)([ _-]is[ _-]better)?$`)
	maximize = regexp.MustCompile(`(?i)^(max|maximi[sz]e|maximum|high(er|est)?|more|larger|bigger|up|increase)([ _-]is[ _-]better)?$`)
)

// ParseDirection reads "minimize", "Higher", "lower is better" and the like.
func ParseDirection(s string) (Direction, error) {
	switch {
	case minimize.MatchString(s):
		return Minimize, nil
	case maximize.MatchString(s):
		return Maximize, nil
	}
	return "", fmt.Errorf("%q is not a direction\nhint: use minimize or maximize", s)
}

func parseCount(s string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSuffix(s, ".0")) // as Python writes a number that was once a float
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a whole number of zero or more\nhint: write digits only, such as 25", s)
	}
	return n, nil
}

// ParseLimit reads a count, or a word for Unlimited.
func ParseLimit(s string) (int, error) {
	if slices.Contains([]string{"unlimited", "never", "none"}, strings.ToLower(s)) {
		return Unlimited, nil
	}
	return parseCount(s)
}

var dollars = regexp.MustCompile(`(?i)^(?:\$|usd)?\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*(?:\$|usd|dollars?)?$`)

// parseDollars reads "5", "$2.50" or "5 USD".
func parseDollars(s string) (float64, error) {
	amount := dollars.FindStringSubmatch(s)
	if amount == nil {
		return 0, fmt.Errorf("%q is not an amount of dollars\nhint: write it such as 5 or 2.50", s)
	}
	return strconv.ParseFloat(amount[1], 64)
}

// ParseCap reads an amount of dollars above zero.
func ParseCap(s string) (float64, error) {
	usd, err := parseDollars(s)
	if err == nil && usd == 0 {
		err = errors.New("a cap of zero allows no call\nhint: give more, or leave it out for no cap")
	}
	return usd, err
}

var tokenCount = regexp.MustCompile(`(?i)^(\d+|\d{1,3}(?:[,_]\d{3})+|\d*\.?\d+e\+?\d+)$|^(\d*\.?\d+)\s*([km])$`)

// parseTokens reads "32000", "32,000", "32k", "1.5M" or "2e6".
func parseTokens(s string) (int, error) {
	var n float64
	if parts := tokenCount.FindStringSubmatch(s); parts != nil {
		n, _ = strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(parts[1]+parts[2]), 64) // too large is caught below
		n *= map[string]float64{"": 1, "k": 1e3, "m": 1e6}[strings.ToLower(parts[3])]
	}
	if n < 1 || n > 1e15 {
		return 0, fmt.Errorf("%q is not a number of tokens above zero\nhint: write it such as 32000, 200k or 2M", s)
	}
	return int(math.Round(n)), nil
}

var (
	durationPart  = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)\s*([a-z]+)[\s,]*(?:and\s+)?`)
	durationUnits = map[time.Duration][]string{
		time.Millisecond: {"ms", "msec", "millisecond", "milliseconds"},
		time.Second:      {"s", "sec", "secs", "second", "seconds"},
		time.Minute:      {"m", "min", "mins", "minute", "minutes"},
		time.Hour:        {"h", "hr", "hrs", "hour", "hours"},
		24 * time.Hour:   {"d", "day", "days"},
	}
)

// parseDuration reads "90s", "5 min" or "1 hour 30 minutes". A bare number could be any of those.
func parseDuration(s string) (time.Duration, error) {
	bad := fmt.Errorf("%q is not a length of time\nhint: give a number above zero and a unit, such as 30s, 5 min or 8h", s)
	var total float64
	for rest := strings.ToLower(s); rest != ""; {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, bad
		}
		amount, err := strconv.ParseFloat(part[1], 64)
		unit := durationUnit(part[2])
		if err != nil || unit == 0 {
			return 0, bad
		}
		total += amount * float64(unit)
		rest = rest[len(part[0]):]
	}
	if total < float64(time.Millisecond) || total > math.MaxInt64/16 {
		return 0, bad
	}
	return time.Duration(total), nil
}

func durationUnit(name string) time.Duration {
	for unit, names := range durationUnits {
		if slices.Contains(names, name) {
			return unit
		}
	}
	return 0
}

// parseAmount reads "0.5" or "2%".
func parseAmount(s string) (Amount, error) {
	b, err := parseBound(strings.TrimPrefix(s, "±"))
	switch {
	case err != nil || b.Op != "" || b.Value < 0 || b.unit != "" && b.unit != "%":
		return Amount{}, fmt.Errorf("%q is not an amount\nhint: give a share such as 2%%, or a bare number in the metric's units", s)
	case b.unit == "%":
		return Amount{Value: b.Value / 100, Relative: true}, nil
	}
	return Amount{Value: b.Value}, nil
}

func parseNoise(s string) (*Amount, error) {
	switch strings.ToLower(s) {
	case "auto":
		return nil, nil
	case "none":
		return &Amount{}, nil
	}
	amount, err := parseAmount(s)
	if err != nil {
		return nil, fmt.Errorf("%w; or auto, or none", err)
	}
	return &amount, nil
}

func (a Amount) String() string {
	if a.Relative {
		return strconv.FormatFloat(100*a.Value, 'g', 6, 64) + "%"
	}
	return strconv.FormatFloat(a.Value, 'g', -1, 64)
}

// compile has ^ and $ go by lines.
func compile(s string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(s); err != nil { // which quotes no more than was typed
		return nil, fmt.Errorf("%w\nhint: the syntax is RE2, which has no look-around", err)
	}
	return regexp.Compile("(?m)" + s)
}

func parsePattern(s string) (*regexp.Regexp, error) {
	pattern, err := compile(s)
	if err != nil {
		return nil, err
	}
	if pattern.NumSubexp() == 0 {
		return nil, errors.New("has no group\nhint: put parentheses around the number, as in 'took (\\S+)ms'")
	}
	return pattern, nil
}
