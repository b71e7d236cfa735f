package contract

// A Provider serves models to the built-in agent.
type Provider struct {
	Name             string
	Keys             []string // the variables that may hold its key
	URLVariable, URL string
	Usual            string // the model for someone who has a key and names none
}

// providers are in the order in which their keys are looked for.
var providers = []Provider{
	{"anthropic", []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, "ANTHROPIC_BASE_URL", "https://api.anthropic.com", "claude-sonnet-5-5"},
	{"openai", []string{"OPENAI_API_KEY"}, "OPENAI_BASE_URL", "https://api.openai.com/v1", "gpt-6.1-sol"},
	{"google", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com", "gemini-3.8-flash"},
	{"openrouter", []string{"OPENROUTER_API_KEY"}, "OPENROUTER_BASE_URL", "https://openrouter.ai/api/v1", "anthropic/claude-sonnet-5.5"},
	{"ollama", nil, "OLLAMA_HOST", "127.0.0.1", ""},
}

// Providers names them, in that order.
var Providers = func() (names []string) {
	for _, p := range providers {
		names = append(names, p.Name)
	}
	return names
}()

// FindProvider returns the zero Provider for a name that is not one of Providers.
func FindProvider(name string) Provider {
	for _, p := range providers {
		if p.Name == name {
			return p
		}
	}
	return Provider{}
}
