@echo off
rem Open .hvgui files with hvgui, for this user only. "register --remove" undoes this.
rem Run it again if you move this folder.
setlocal
set "classes=HKCU\Software\Classes"
if "%~1"=="--remove" goto remove
reg add "%classes%\.hvgui" /f /ve /d hvgui.lecture >nul
reg add "%classes%\hvgui.lecture" /f /ve /d "hvgui lecture" >nul
reg add "%classes%\hvgui.lecture\DefaultIcon" /f /ve /d "%~dp0hvgui.ico" >nul
reg add "%classes%\hvgui.lecture\shell\open\command" /f /ve /d "\"%~dp0hvgui-window.exe\" \"%%1\"" >nul
exit /b %errorlevel%

:remove
reg delete "%classes%\.hvgui" /f >nul
reg delete "%classes%\hvgui.lecture" /f >nul
