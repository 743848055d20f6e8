# Installs dropbag and dropbag-server into $env:DROPBAG_INSTALL_DIRECTORY, by default %LOCALAPPDATA%\Programs\dropbag.
# The release workflow replaces @RELEASE_URL@ with the address of the release's files.
$ErrorActionPreference = 'Stop'
$releaseUrl = if ($env:DROPBAG_RELEASE_URL) { $env:DROPBAG_RELEASE_URL } else { '@RELEASE_URL@' }
$installDirectory = $env:DROPBAG_INSTALL_DIRECTORY
if (-not $installDirectory) { $installDirectory = Join-Path $env:LOCALAPPDATA 'Programs\dropbag' }

$archiveName = 'dropbag-windows-x86_64.tar.gz'
$downloadDirectory = New-Item -ItemType Directory (Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))
try {
    $archive = Join-Path $downloadDirectory $archiveName
    Invoke-WebRequest -UseBasicParsing "$releaseUrl/$archiveName" -OutFile $archive
    Invoke-WebRequest -UseBasicParsing "$releaseUrl/$archiveName.sha256" -OutFile "$archive.sha256"
    $expectedHash = (Get-Content "$archive.sha256").Split(' ')[0]
    $actualHash = (Get-FileHash -Algorithm SHA256 $archive).Hash
    if ($actualHash -ne $expectedHash) { throw "$archiveName has SHA-256 $actualHash; expected $expectedHash" }
    New-Item -ItemType Directory -Force $installDirectory | Out-Null
    tar -xzf $archive -C $installDirectory
    if ($LASTEXITCODE -ne 0) { throw "cannot extract $archiveName" }
} finally {
    Remove-Item -Recurse $downloadDirectory
}

# The raw value keeps entries such as %USERPROFILE% unexpanded.
$userPath = (Get-Item HKCU:\Environment).GetValue('Path', '', 'DoNotExpandEnvironmentNames')
if ($userPath.Split(';') -notcontains $installDirectory) {
    Set-ItemProperty HKCU:\Environment Path "$userPath;$installDirectory".TrimStart(';') -Type ExpandString
}
Write-Output "Installed dropbag in $installDirectory. Sign out and in again to update PATH, then: dropbag init training"
