using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;

namespace Npchost
{
    /// <summary>"npchost serve", which ends when the game does.</summary>
    sealed class ChildProcess : ITransport
    {
        readonly Process process;
        readonly Stream input, output;
        readonly Thread listener;
        readonly Queue<string> diagnostics = new Queue<string>();

        public ChildProcess(string program, string arguments)
        {
            process = Process.Start(new ProcessStartInfo(program, "serve " + arguments)
            {
                UseShellExecute = false, CreateNoWindow = true,
                RedirectStandardInput = true, RedirectStandardOutput = true, RedirectStandardError = true,
                StandardErrorEncoding = Encoding.UTF8,
            });
            input = process.StandardInput.BaseStream;
            output = process.StandardOutput.BaseStream;
            // BeginErrorReadLine would use the thread pool, which can stall Mono's exit.
            StreamReader errors = process.StandardError;
            listener = new Thread(() => KeepDiagnostics(errors)) { IsBackground = true };
            listener.Start();
        }

        public string StepFields => "";

        public void Exchange(Message request, Message reply)
        {
            try
            {
                request.Append('\n');
                input.Write(request.Bytes, 0, request.Length);
                input.Flush();
                if (ReadLine(reply)) return;
            }
            catch (IOException)
            {
                // The pipe is broken, and what the process printed says why.
            }
            listener.Join(1000);
            lock (diagnostics) throw new IOException("npchost has ended:\n" + string.Join("\n", diagnostics));
        }

        // The server never speaks first, so nothing follows a reply's line end.
        bool ReadLine(Message line)
        {
            do
            {
                line.Reserve(4096);
                int count = output.Read(line.Bytes, line.Length, line.Bytes.Length - line.Length);
                if (count == 0) return false;
                line.Length += count;
            }
            while (line.Bytes[line.Length - 1] != '\n');
            return true;
        }

        public void MoveBodies(JsonView frame, Dictionary<int, Body> bodies)
        {
            foreach (JsonView pose in frame["poses"])
            {
                JsonView id = pose.Inside('[');
                bodies[(int)id.Number].Move(id.Next);
            }
        }

        void KeepDiagnostics(StreamReader errors)
        {
            for (string text; (text = errors.ReadLine()) != null;)
            {
                lock (diagnostics)
                {
                    diagnostics.Enqueue(text);
                    if (diagnostics.Count > 100) diagnostics.Dequeue();
                }
            }
        }

        public void Dispose()
        {
            try
            {
                process.StandardInput.Close();
            }
            catch (IOException)
            {
                // It has ended already.
            }
            if (!process.WaitForExit(2000)) process.Kill();
            listener.Join();
            process.Dispose();
        }
    }
}
