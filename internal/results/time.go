package results

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04", time.DateOnly, "20060102T150405Z"}
	compactTime = regexp.MustCompile(`^(\d{8}T\d{6})(\d+)Z$`)
)

// parseTime takes a time without a zone to be in UTC. It leaves 01/02/2026 unread.
func parseTime(cell string) time.Time {
	if cell == "" {
		return time.Time{}
	}
	if epoch, err := strconv.ParseFloat(cell, 64); err == nil {
		switch {
		case epoch >= 1e12 && epoch < 1e13:
			return time.UnixMilli(int64(epoch)).UTC()
		case epoch >= 1e9 && epoch < 1e10:
			return time.Unix(int64(epoch), 0).UTC()
		}
	}
	cell = compactTime.ReplaceAllString(strings.Replace(cell, " ", "T", 1), "$1.${2}Z")
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, cell); err == nil {
			return t
		}
	}
	return time.Time{}
}
