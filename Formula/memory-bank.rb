# This repository is its own tap. docs/install.md has the commands.
class MemoryBank < Formula
  desc "One project memory for every AI coding agent"
  homepage "https://github.com/OWNER/memory-bank"
  # The tap's own checkout is the source, so the formula is right in any fork or mirror.
  url "file://#{File.expand_path("..", __dir__)}", using: :git, branch: "main"
  # Written out because Homebrew also loads a copy of this file elsewhere. A test holds it to package.py.
  version "0.2.0"
  license "MIT"

  depends_on "python@3.13"

  # Wheels built with Rust have no room for the longer library names that Homebrew would write into them.
  preserve_rpath

  def install
    system Formula["python@3.13"].opt_bin/"python3.13", "-m", "venv", libexec
    # From wheels, because several of tree-sitter's grammars do not build from source.
    system libexec/"bin/python", "-m", "pip", "install", "--quiet", "--prefer-binary", "#{buildpath}[mcp]"
    bin.install_symlink libexec/"bin/memory-bank"
  end

  def caveats
    "Run `memory-bank install` to set up your coding clients."
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/memory-bank version")
    (testpath/"shop").mkpath
    system bin/"memory-bank", "-C", "shop", "init"
    system bin/"memory-bank", "-C", "shop", "done", "Brewed", "--next", "Pour a glass"
    assert_match "Next step: Pour a glass", shell_output("#{bin}/memory-bank -C shop start")
    assert_match "Would install", shell_output("#{bin}/memory-bank install --clients codex --mcp --dry-run")
  end
end
