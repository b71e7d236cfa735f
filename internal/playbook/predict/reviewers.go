package predict

import "autoresearch/internal/playbook/inquiry"

// Each has a name, and what it looks for.
var (
	colleagues = inquiry.Topics{
		{"architecture", "broken contracts between the parts, callers that are not changed with it, coupling, and what it makes hard to undo"},
		{"security", "input that is trusted, checks of who may do what, secrets, and what it newly exposes"},
		{"performance", "work that grows with the data, calls in loops, memory, locks, and caches that go stale"},
		{"reliability", "errors that are lost, partial failure, retries, races, and the rollout and the way back"},
		{"devil's advocate", "the assumption that everyone would share, whether it is needed at all, and the simpler way that was passed over"},
	}
	adversaries = inquiry.Topics{
		{"attacker", "how someone outside, with no account, could turn it against the project's users"},
		{"insider", "what someone with a little access could take or break, and hide afterwards"},
		{"supply chain", "what it trusts that others control: dependencies, builds, settings and services"},
		{"saboteur", "the input, the timing or the load that would make it fail worst, or cost most"},
		{"sceptic", "where it only seems to work: tests that prove nothing, special cases, and gains that come from doing less"},
	}
)
