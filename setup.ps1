# Fetches the dependencies if they are missing, then runs "toolcall-guard setup". Try --help.
# Keep this file ASCII: Windows PowerShell 5.1 reads a script without a BOM in the system's code page.

# Under 'Stop', Windows PowerShell 5.1 would end the script at npm's first line on stderr.
$ErrorActionPreference = 'Continue'

function Stop-Setup([string]$Message) {
  [Console]::Error.WriteLine("toolcall-guard: $Message")
  exit 1
}

# Programs only: npm.ps1 may be barred by the execution policy where npm.cmd is not.
function Find-Program([string]$Name) {
  Get-Command $Name -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
}

$node = Find-Program node
if (-not $node -or [version]((& $node --version) -replace '^v|-.*') -lt [version]'20.19') {
  Stop-Setup 'Node.js 20.19 or newer is needed. Get it from https://nodejs.org and run this again.'
}

$npm = Find-Program npm
$common = '--omit=dev', '--omit=optional', '--no-update-notifier', '--logs-max=0'
Push-Location -LiteralPath $PSScriptRoot
try {
  if ($npm) {
    & $npm ls @common *> $null
    if ($LASTEXITCODE -ne 0) {
      'Fetching dependencies with npm...'
      & $npm install @common --no-save --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error > $null
      if ($LASTEXITCODE -ne 0) {
        Stop-Setup 'npm could not fetch the dependencies. Check the network, or see "Offline" in docs/install.md.'
      }
    }
  } elseif (-not (Test-Path node_modules)) {
    Stop-Setup 'npm is needed to fetch the dependencies. Install it and run this again.'
  }
} finally {
  Pop-Location
}

& $node (Join-Path $PSScriptRoot 'dist/cli.js') setup @args
exit $LASTEXITCODE
