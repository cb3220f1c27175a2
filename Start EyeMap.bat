@echo off
rem Double-click to start the dashboard. The first start sets it up, which needs Python and the internet.
setlocal
cd /d "%~dp0"

fc requirements.txt .venv\requirements.txt >nul 2>&1 && goto start
if not exist .venv\Scripts\python.exe (
    py -3.13 -m venv .venv 2>nul || py -3.12 -m venv .venv 2>nul || py -3.11 -m venv .venv 2>nul || goto no_python
)
echo Setting up EyeMap. This takes a few minutes, once.
.venv\Scripts\python.exe -m pip install --requirement requirements.txt --editable . || goto failed
copy /y requirements.txt .venv\requirements.txt >nul

:start
echo Keep this window open while you use EyeMap.
.venv\Scripts\python.exe -m streamlit run app.py || goto failed
exit /b 0

:no_python
echo EyeMap needs Python 3.11, 3.12 or 3.13. Install it from python.org, then try again.
:failed
pause
exit /b 1
