# `goreleaser release --snapshot --clean` builds everything into dist/. It publishes nothing.
version: 2
project_name: autoresearch

before:
  hooks:
    # Hosts install the manifests from the repository, so a tag must have them at its own version.
    - sh -c '{{ .IsSnapshot }} || go test ./skills -run Manifests -release {{ .Version }}'
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish; do CGO_ENABLED=0 go run ./cmd/autoresearch completion $shell > completions/autoresearch.$shell || exit; done'

builds:
  - main: ./cmd/autoresearch
    env: [CGO_ENABLED=0]
    # No compiler flags, so that it shares the cache of `go build`. For a public release, set GOFLAGS=-trimpath.
    ldflags: ["-s -w -X autoresearch/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64] # .ci/release rewrites this line

archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, docs/*, completions/*]

nfpms:
  - formats: [deb]
    description: An agent proposes changes; this program measures them and keeps the gains
    maintainer: The autoresearch authors
    license: MIT
    section: devel
    dependencies: [git]
    recommends: [bubblewrap]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/autoresearch/copyright}
      - {src: completions/autoresearch.bash, dst: /usr/share/bash-completion/completions/autoresearch}
      - {src: completions/autoresearch.zsh, dst: /usr/share/zsh/vendor-completions/_autoresearch}
      - {src: completions/autoresearch.fish, dst: /usr/share/fish/vendor_completions.d/autoresearch.fish}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
