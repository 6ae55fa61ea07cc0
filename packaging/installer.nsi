; The Windows installer: for one user, without administrator rights. build.py defines
; TARGET, VERSION, BUNDLE, ASSETS and OUTPUT.
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; enough to see that the two programs are nearly the same
ManifestDPIAware true
RequestExecutionLevel user

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\Markerbench.exe"
!define CONSOLE "$INSTDIR\markerbench.com"
!define LIBRARIES "markerbench-libraries"
!define CLASSES "Software\Classes"
!define PROJECT "Markerbench.Project"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Markerbench"

Name "Markerbench"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Markerbench"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation
BrandingText "Markerbench ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Markerbench"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "Markerbench installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Markerbench contributors, MIT licence"

!define MUI_ICON "${ASSETS}\markerbench.ico"
!define MUI_UNICON "${ASSETS}\markerbench.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Markerbench ${VERSION} for you alone, so it needs no \
    administrator rights.$\n$\nAn older copy is replaced. Your projects and settings are kept."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Markerbench will be removed. Your projects, exports and \
    settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${ExitDo}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Markerbench is open. Save your work, close it, and choose Retry." /SD IDCANCEL IDRETRY`
      Abort "Markerbench is still open, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there: the user may keep files in the same folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "${CONSOLE}"
  RMDir /r "$INSTDIR\${LIBRARIES}"
  RMDir /r "$LOCALAPPDATA\Markerbench\Cache"
  Delete "${PROGRAM}"
  Delete "${CONSOLE}"
  Delete "$INSTDIR\Licences.txt"
  Delete "$INSTDIR\Uninstall Markerbench.exe"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File "${BUNDLE}\Markerbench.exe"
  File /oname=markerbench.com "${BUNDLE}\console.exe"
  File "${ASSETS}\Licences.txt"
  SetOutPath "$INSTDIR\${LIBRARIES}"
  File /r "${BUNDLE}\${LIBRARIES}\*"
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\Uninstall Markerbench.exe"
  CreateShortcut "$SMPROGRAMS\Markerbench.lnk" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.mbench" "" "${PROJECT}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}" "" "Markerbench project"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\shell\open\command" "" '"${PROGRAM}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${APP_KEY}" DisplayName "Markerbench"
  WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APP_KEY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${APP_KEY}" Publisher "The Markerbench contributors"
  WriteRegStr HKCU "${APP_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APP_KEY}" UninstallString '"$INSTDIR\Uninstall Markerbench.exe"'
  WriteRegStr HKCU "${APP_KEY}" QuietUninstallString '"$INSTDIR\Uninstall Markerbench.exe" /S'
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${APP_KEY}" EstimatedSize $0
  WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
  WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Markerbench.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.mbench" ""
  ${If} $0 == "${PROJECT}"
    DeleteRegKey HKCU "${CLASSES}\.mbench"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${PROJECT}"
  DeleteRegKey HKCU "${APP_KEY}"
  ${RefreshShellIcons}
SectionEnd
