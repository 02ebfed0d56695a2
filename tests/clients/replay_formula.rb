# Runs a formula's install and test steps without Homebrew: ruby replay_formula.rb FORMULA PREFIX PYTHON_FOLDER
require "fileutils"
require "pathname"

class Pathname
  def install_symlink(target)
    mkpath
    FileUtils.ln_s(target, self/target.basename)
  end
end

class Formula
  FACTS = {}
  %i[desc homepage url version license depends_on].each { |name| define_singleton_method(name) { |value, **| FACTS[name] = value } }
  def self.preserve_rpath = nil
  def self.test(&steps) = FACTS[:test] = steps
  def self.[](_name) = Struct.new(:opt_bin).new(Pathname(ARGV[2]))

  %i[libexec bin buildpath testpath].each { |name| define_method(name) { Pathname(ARGV[1])/name.to_s } }
  def version = FACTS[:version]
  def system(*command) = Kernel.system(*command.map(&:to_s), exception: true)
  def shell_output(command) = `#{command}`
  def assert_match(wanted, text) = text.include?(wanted) || abort("#{wanted.inspect} is not in #{text.inspect}")
end

load ARGV[0]
formula = MemoryBank.new
formula.system "git", "clone", "-q", "--branch", "main", Formula::FACTS[:url], formula.buildpath
Dir.chdir(formula.buildpath) { formula.install }
formula.testpath.mkpath
Dir.chdir(formula.testpath) { formula.instance_eval(&Formula::FACTS[:test]) }
puts "The formula's test passed."
