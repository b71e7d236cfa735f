package doctor

import (
	"cmp"
	"os"
	"os/exec"
	"strings"

	"autoresearch/internal/agent"
	"autoresearch/internal/agent/builtin"
	"autoresearch/internal/agent/model"
	"autoresearch/internal/agent/program"
	"autoresearch/internal/contract"
)

// checkAgents never fails one: that is for the project which would use it.
func checkAgents() []Check {
	var checks []Check
	for _, name := range contract.Programs {
		checks = append(checks, checkProgram(name))
	}
	for _, name := range contract.Providers {
		a := contract.Agent{Provider: name}
		switch e := model.Locate(a, os.Getenv); {
		case e.KeyVariable == "": // it has no key to check
		case e.Key == "":
			checks = append(checks, Check{name, Absent, "no key", "export " + e.KeyVariable})
		default:
			checks = append(checks, checkOffer(name, "the built-in agent", builtin.New(a, nil, nil).Offer()))
		}
	}
	return checks
}

func checkProgram(name string) Check {
	offer := program.New(contract.Agent{CLI: name}, nil).Offer()
	path, err := exec.LookPath(name)
	if err != nil {
		return problem(name, Absent, cmp.Or(offer.Missing, err))
	}
	return checkOffer(name, path, offer)
}

func checkOffer(name, who string, offer agent.Offer) Check {
	if offer.Missing != nil {
		return problem(name, Warning, offer.Missing)
	}
	detail := who + ", with " + offer.Payer
	if offer.Recipient != "" {
		detail += "; it sends to " + offer.Recipient
	}
	if len(offer.Warnings) > 0 {
		return Check{name, Warning, detail, strings.Join(offer.Warnings, "; ")}
	}
	return Check{name, OK, detail, ""}
}
