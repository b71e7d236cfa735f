# Dollars for a million tokens, and the window in tokens. None was checked with its vendor.
# These are from charm.land/catwalk v0.52.86 (MIT licence).
claude-fable-5-1: {input: 10, output: 50, cache_write: 12.5, cache_read: 0.25, context: 1000000}
claude-mythos-5-1: {input: 10, output: 50, cache_write: 12.5, cache_read: 0.25, context: 1000000}
claude-opus-5-5: {input: 4, output: 20, cache_write: 5, cache_read: 0.2, context: 1000000}
claude-opus-5: {input: 5, output: 25, cache_write: 6.25, cache_read: 0.5, context: 1000000}
claude-sonnet-5-5: {input: 2, output: 10, cache_write: 2.5, cache_read: 0.1, context: 1000000}
claude-sonnet-5: {input: 2, output: 10, cache_write: 2.5, cache_read: 0.2, context: 1000000}
claude-sonnet-4-6: {input: 3, output: 15, cache_write: 3.75, cache_read: 0.3, context: 200000}
claude-haiku-4-5: {input: 1, output: 5, cache_write: 1.25, cache_read: 0.1, context: 200000}
gpt-6-astra: {input: 10, output: 50, cache_write: 12.5, cache_read: 1, context: 1050000}
gpt-6.1-sol: {input: 2, output: 10, cache_write: 2.5, cache_read: 0.1, context: 1050000}
gpt-6.1-terra: {input: 1, output: 5, cache_write: 1.25, cache_read: 0.05, context: 1050000}
gpt-6-sol: {input: 2, output: 10, cache_write: 2.5, cache_read: 0.2, context: 1050000}
gpt-6-luna: {input: 0.1, output: 0.5, cache_write: 0.125, cache_read: 0.01, context: 1050000}
gpt-5.6-sol: {input: 4, output: 20, cache_write: 5, cache_read: 0.4, context: 1050000}
gpt-5.6-terra: {input: 2, output: 12, cache_write: 2.5, cache_read: 0.2, context: 1050000}
gpt-5.6-luna: {input: 0.2, output: 1.2, cache_write: 0.25, cache_read: 0.02, context: 1050000}
gemini-4-argon: {input: 2, output: 10, cache_write: 2, cache_read: 0.1, context: 1048576}
gemini-3.1-pro-preview-customtools: {input: 2, output: 12, cache_write: 2, cache_read: 0.2, context: 1048576}
gemini-3.1-pro-preview: {input: 2, output: 12, cache_write: 2, cache_read: 0.2, context: 1048576}

# These are from resellers' lists. Where those leave a read of the cache open, it is the usual tenth of the input.
claude-fable-5-2: {input: 8, output: 40, cache_write: 10, cache_read: 0.8, context: 1000000}
gpt-6.3-astra: {input: 8, output: 40, cache_write: 10, cache_read: 0.4, context: 1050000}
gpt-6.2-astra: {input: 8, output: 40, cache_write: 10, cache_read: 0.4, context: 1050000}
gpt-6.2-sol: {input: 2, output: 10, cache_write: 2.5, cache_read: 0.2, context: 1050000}
# Its window is larger, but a longer prompt costs five times as much.
claude-haiku-5-5: {input: 0.1, output: 0.5, cache_write: 0.125, cache_read: 0.01, context: 100000}
# From 2027 on. Until then they cost half, and a cap must not rest on that.
gemini-3.8-flash: {input: 1.5, output: 7.5, cache_write: 1.5, cache_read: 0.15, context: 1048576}
gemini-3.7-flash: {input: 1.5, output: 7.5, cache_write: 1.5, cache_read: 0.15, context: 1048576}
