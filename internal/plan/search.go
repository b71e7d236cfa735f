package plan

import (
	"cmp"
	"errors"
	"os"

	"autoresearch/internal/contract"
	"autoresearch/internal/www"
)

// A Search is how a run would search the web.
type Search struct {
	Engine  *www.Engine // nil for the agent's own
	Name    string
	Fetcher *www.Fetcher
}

// Search returns the one that the contract names, or else the first that is set up. Its error says that there is none.
func (s *Site) Search() (search Search, err error) {
	const remedy = "hint: set SEARXNG_URL or BRAVE_API_KEY, or use an agent program that can search, such as claude"
	if search.Fetcher, err = www.NewFetcher(s.Contract.Web.Private); err != nil {
		return search, err
	}
	key, offer := os.Getenv("BRAVE_API_KEY"), s.Offers[s.Contract.Agent]
	switch named := cmp.Or(s.Contract.Web.Search, os.Getenv("SEARXNG_URL")); {
	case named == contract.Brave && key == "":
		return search, errors.New("no search is available: Brave's needs a key\nhint: set BRAVE_API_KEY")
	case named == contract.Brave, named == "" && key != "":
		search.Engine = www.Brave(os.Getenv("BRAVE_BASE_URL"), key)
	case named != "" && named != contract.OwnSearch:
		search.Engine = www.SearXNG(named)
	case offer == nil || !offer.Searches:
		return search, errors.New("no search is available, and an answer from the model's memory would not be research\n" + remedy)
	case offer.Searcher != "":
		search.Name = s.Contract.Agent.CLI + "'s own search, which is " + offer.Searcher
	default:
		search.Name = s.Contract.Agent.CLI + "'s own search"
	}
	if search.Engine != nil {
		search.Name = search.Engine.String()
	}
	return search, nil
}

// MustSearch reports whether the run is one of research, and not one that may turn to it.
func (s *Site) MustSearch() bool { return s.Terms.Play != nil && s.Terms.Play.Searches }

func (p *Plan) findSearch() error {
	if _, err := www.NewFetcher(p.Contract.Web.Private); err != nil {
		return p.Contract.Errorf("web.private", "%v", err)
	}
	if p.Contract.Research && !p.Terms.HasSteps() && !p.Terms.Manual {
		if _, err := p.Search(); err != nil {
			p.warnf("research: %v", err)
		}
	}
	return nil
}
