package security

import (
	"slices"
	"strings"

	"autoresearch/internal/playbook/inquiry"
)

// A viewpoint is a reviewer, and its share of the checklist: STRIDE, and the OWASP Top 10 of 2025.
type viewpoint struct {
	Name, Asks string
	Items      inquiry.Topics
}

var viewpoints = []viewpoint{
	{"an outsider", "You have no account, and control every byte of a request, a file or an argument.", inquiry.Topics{
		{"A05 Injection", "input that reaches a query, a shell, a template, a page or an evaluator as code"},
		{"A07 Authentication Failures", "logins, sessions, tokens and resets that can be guessed, forged, replayed or skipped"},
		{"Spoofing", "a caller, a webhook or a server that is believed without proof"},
		{"Denial of service", "a small input that costs unbounded memory, time or money"},
	}},
	{"an insider", "You have an ordinary account, and want what belongs to others.", inquiry.Topics{
		{"A01 Broken Access Control", "objects and actions with no check of their owner; path traversal; forged requests, from a browser or the server; open redirects"},
		{"A06 Insecure Design", "rules of the business that can be passed by order, repetition, a race or a negative number"},
		{"Elevation of privilege", "a role or a field that a user can set for themselves"},
		{"Repudiation", "a grave action that leaves no record, or a record that can be forged"},
	}},
	{"a supplier", "You control something that the project fetches, loads or builds with.", inquiry.Topics{
		{"A03 Software Supply Chain Failures", "code that is fetched unpinned or unchecked; build steps that run untrusted input. Do not list vulnerable versions from memory"},
		{"A08 Software or Data Integrity Failures", "deserialising, unpacking or updating from data that nobody has vouched for"},
		{"A04 Cryptographic Failures", "weak hashes, ciphers and random numbers; keys in the code; certificates that are not checked"},
		{"Tampering", "data that is trusted after others could have changed it"},
	}},
	{"an operator", "You run this in production, read its logs, and are there when it fails.", inquiry.Topics{
		{"A02 Security Misconfiguration", "debug modes, default passwords, wide permissions and origins, XML entities"},
		{"A09 Security Logging and Alerting Failures", "secrets in logs, and attacks that would go unseen"},
		{"A10 Mishandling of Exceptional Conditions", "errors that let a caller in, or leave work half done"},
		{"Information disclosure", "secrets and private data in the code, in replies and in error messages"},
	}},
}

// checklist has OWASP's items first, in their order.
func checklist() (names []string) {
	for _, v := range viewpoints {
		names = append(names, v.Items.Names()...)
	}
	slices.Sort(names)
	return names
}

// tags returns the items that an answer's short names stand for.
func tags(short ...string) (names []string) {
	for _, name := range checklist() {
		if first, _, _ := strings.Cut(name, " "); slices.ContainsFunc(short, func(s string) bool { return strings.EqualFold(s, first) }) {
			names = append(names, name)
		}
	}
	return names
}

// risky are words of the code that is worth reading first.
const risky = "auth login password token secret session cookie admin route handler request upload exec shell subprocess eval query sql " +
	"template redirect crypto hash random pickle serialize permission"
