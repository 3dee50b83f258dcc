using System;
using System.IO;
using System.Net.Sockets;
using System.Text.Json;

// JSON Lines to and from assay. Nothing is buffered, so a crash loses nothing.
internal sealed class Channel : IDisposable
{
    private readonly NetworkStream stream;

    public Channel()
    {
        var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        socket.Connect(new UnixDomainSocketEndPoint(Environment.GetEnvironmentVariable("ASSAY_SOCKET")!));
        stream = new NetworkStream(socket);
    }

    public void Dispose() => stream.Dispose();

    public JsonElement Receive() => JsonDocument.Parse(new StreamReader(stream).ReadLine()!).RootElement;

    public void Send(string type, Action<Utf8JsonWriter> writeFields)
    {
        var line = new MemoryStream();
        using (var json = new Utf8JsonWriter(line))
        {
            json.WriteStartObject();
            json.WriteString("type", type);
            writeFields(json);
            json.WriteEndObject();
        }
        line.WriteByte((byte)'\n');
        lock (stream)
        {
            line.WriteTo(stream);
        }
    }
}
